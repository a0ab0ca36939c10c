class Refused(Exception):
    """A request that cannot be met. Its text gives the user the cause and the remedy."""

    status = 422


class Conflict(Refused):
    status = 409
