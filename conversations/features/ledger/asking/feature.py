from conversations.seam import Feature


class Asking(Feature):
    pass


FEATURE = Asking()
