"""The parts behind `figures` and `dates`: the words they know, and how those fit together."""
