"""A model's Markdown as HTML, with formulas, code and text in either direction."""
