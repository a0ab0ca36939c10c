from datetime import date
from decimal import Decimal
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageDraw, ImageFont
from reportlab.pdfgen.canvas import Canvas

from conversations.features.expenses.scanning import pictures, reading
from conversations.files.apart import apart
from conversations.files.errors import Unreadable, WrongKind

TODAY = date(2025, 6, 15)
ROWS = [
    ("Corner Bistro", ""),
    ("Date 03/04/2025", ""),
    ("Subtotal", "20.00"),
    ("Total GBP", "24.00"),
    ("Cash", "30.00"),
    ("Change", "6.00"),
]
HEIC = Path(__file__).with_name("red.heic").read_bytes()
FIELDS = ("Corner Bistro", date(2025, 4, 3), Decimal("24.00"), "GBP", "meals")


def saved(image, kind, **options):
    file = BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def paper():
    image = Image.new("RGB", (400, 500), "white")
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(26)
    for number, row in enumerate(ROWS):
        for left, text in zip((30, 300), row, strict=True):
            draw.text((left, 60 + 40 * number), text, "black", font)
    return image


def pdf(**options):
    file = BytesIO()
    canvas = Canvas(file, pagesize=(600, 600), **options)
    for column in (0, 1):
        for number, row in enumerate(ROWS):
            canvas.drawString(50 + 300 * column, 500 - 14 * number, row[column])
    canvas.save()
    return file.getvalue()


def test_a_photo_is_read_and_stood_upright_in_a_process_of_its_own():
    photo = saved(paper().rotate(94, expand=True, fillcolor="grey"), "JPEG")
    scan = apart(f"{reading.__name__}:read", photo, TODAY, "USD")
    assert scan[:5] == FIELDS
    preview = np.asarray(Image.open(BytesIO(scan.preview)).convert("L"))
    ink_above, ink_below = ((half < 60).sum() for half in np.array_split(preview, 2))
    assert ink_above > 2 * ink_below


def test_a_scanned_pdf_is_read_upside_down():
    assert reading.read(saved(paper().rotate(180), "PDF"), TODAY, "USD")[:5] == FIELDS


def test_a_picture_without_text_is_no_receipt():
    assert not reading.read(saved(Image.new("RGB", (200, 200)), "PNG"), TODAY, "USD").is_receipt


def test_a_pdf_with_text_is_read_by_place():
    scan = reading.read(pdf(), TODAY, "USD")
    assert scan[:5] == FIELDS
    assert scan.is_receipt
    assert Image.open(BytesIO(scan.preview)).format == "JPEG"


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_preview_is_upright_and_without_metadata(kind):
    exif = Image.Exif()
    exif.update({ExifTags.Base.Orientation: 6, ExifTags.Base.Make: "Camera"})
    preview = pictures.preview(pictures.photo(saved(paper(), kind, exif=exif)))
    assert Image.open(BytesIO(preview)).size == (500, 400)
    assert b"Camera" not in preview


def test_a_heic_photo_opens():
    photo = pictures.photo(HEIC)
    assert photo.size == (64, 96)
    assert photo.getpixel((9, 9)) == pytest.approx((255, 0, 0), abs=5)


def test_a_grainy_photo_still_has_a_small_preview():
    grain = np.random.default_rng(1).integers(0, 256, (1200, 1200), dtype="uint8")
    assert len(pictures.preview(Image.fromarray(grain))) <= pictures.PREVIEW_BYTES


def test_a_transparent_background_is_white():
    clear = saved(Image.new("RGBA", (9, 9)), "PNG")
    assert pictures.photo(clear).getpixel((0, 0)) == (255, 255, 255)


@pytest.mark.parametrize("data", [b"", b"date,total", b"PK\x03\x04"])
def test_other_files_are_left_to_other_readers(data):
    with pytest.raises(WrongKind):
        reading.read(data, TODAY, "USD")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: saved(paper(), "JPEG")[:3000], "damaged"),
        (lambda: saved(paper(), "PNG")[:20], "damaged"),
        (lambda: HEIC[:200], "damaged"),
        (lambda: pdf()[:200], "damaged"),
        (lambda: pdf(encrypt="secret"), "encrypted"),
        (lambda: saved(Image.new("1", (11_000, 11_000)), "PNG"), "110 megapixels"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(make, cause):
    with pytest.raises(Unreadable, match=cause) as refusal:
        reading.read(make(), TODAY, "USD")
    assert not isinstance(refusal.value, WrongKind)
