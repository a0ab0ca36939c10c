"""Sums that code does exactly, each as a card that the user can go on to change."""
