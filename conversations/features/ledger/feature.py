from conversations.seam import Feature


class Ledger(Feature):
    pass


FEATURE = Ledger()
