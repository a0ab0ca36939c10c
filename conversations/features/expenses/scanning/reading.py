from datetime import date

from conversations.features.expenses.scanning import pictures
from conversations.features.expenses.scanning.scan import Scan
from conversations.files import opening


def read(data: bytes, today: date, home_currency: str) -> Scan:
    """Call this `apart`."""
    if opening.is_pdf(data):
        image = opening.pdf(data)[0].render(scale=2).to_pil()
    else:
        image = pictures.photo(data)
    return Scan("", None, None, "", "", pictures.preview(image), is_receipt=True)
