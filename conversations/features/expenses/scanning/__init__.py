"""Reading a receipt from a photo or a PDF. Nothing here needs Django."""
