"""The engine that RapidOCR is compared with. Its text goes through the same field-finding."""

import os
import subprocess
from datetime import date
from io import BytesIO

from conversations.features.expenses.scanning import fields, pictures
from conversations.features.expenses.scanning.scan import Scan


def read(data: bytes, today: date, home_currency: str) -> Scan:
    image = pictures.photo(data)
    file = BytesIO()
    image.save(file, "PPM")
    turn = _run(file, "--psm", "0").partition("Rotate:")[2].split()
    file = BytesIO()
    image.rotate(-int(turn[0]) if turn else 0, expand=True).save(file, "PPM")
    # One block of text keeps rows whole.
    text = _run(file, "--psm", "6")
    return fields.find([line for line in text.splitlines() if line], today, home_currency)


def _run(file: BytesIO, *options: str) -> str:
    command, environment = ["tesseract", "-", "-", *options], os.environ | {"OMP_THREAD_LIMIT": "1"}
    done = subprocess.run(command, input=file.getvalue(), capture_output=True, env=environment)
    return done.stdout.decode()
