from conversations.seam import Feature
from conversations.tools.tool import Tool
from conversations.transfer.entries import CardEntry

from .models import Tally


class CountOne(Tool):
    """Count one more of a thing."""

    tool_name = "count_one"
    thing: str

    def run(self, context):
        Tally.objects.create(conversation=context.conversation, call=context.call, thing=self.thing)
        return "Counted."


class TallyEntry(CardEntry):
    table = Tally
    thing: str


class Tallies(Feature):
    tools = [CountOne]
    urls = "tests.features.toy.pages"
    slots = {"menu": "toy/parts.html#menu", "call": "toy/parts.html#call"}
    card = TallyEntry

    def prompt_note(self, conversation, today):
        return f"Counted so far: {conversation.tallys.in_view().count()}"


FEATURE = Tallies()
