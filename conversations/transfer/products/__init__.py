"""Other products' exports. Each module knows one's conversations by sight, and converts them."""

from collections import Counter
from typing import Any, Protocol

from conversations.transfer.products import chatgpt, claude, open_webui
from conversations.transfer.products.chat import Chat, Json, LeftOut


class Product(Protocol):
    NAME: str

    def recognises(self, given: Json) -> bool: ...

    def convert(self, given: Json, skipped: Counter[LeftOut]) -> Chat: ...


PRODUCTS: list[Product] = [chatgpt, claude, open_webui]


def maker_of(given: Any) -> Product | None:
    if not isinstance(given, dict):
        return None
    return next((product for product in PRODUCTS if product.recognises(given)), None)
