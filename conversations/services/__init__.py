"""What a user can do. Pages, the API, admin and commands all call these functions."""
