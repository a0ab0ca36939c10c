"""From a bank's file to rows. Nothing here needs Django."""
