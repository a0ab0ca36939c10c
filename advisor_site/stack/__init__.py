"""Everything that `advisor serve` runs on one machine."""
