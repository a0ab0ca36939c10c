"""Money and the sums done with it, in Decimal and without Django."""
