from conversations.seam import Feature


class Documents(Feature):
    pass


FEATURE = Documents()
