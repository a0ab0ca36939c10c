from conversations.seam import Feature


class Money(Feature):
    pass


FEATURE = Money()
