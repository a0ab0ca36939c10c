from conversations.intent.cues import Cues

CUES = Cues(__package__.rpartition(".")[0])


def says(text: str, name: str) -> bool:
    """Whether it has a word from this list of the `talk` table."""
    return name in CUES.names_in(text, "talk")
