"""Documents that a reply can quote, by file and page."""
