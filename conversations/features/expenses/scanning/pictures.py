"""Opening a photo, and making the small copy that is shown beside a draft."""

from io import BytesIO

from pi_heif import register_heif_opener
from PIL import Image, ImageOps, UnidentifiedImageError

from conversations.files.errors import Unreadable, WrongKind
from conversations.files.opening import DAMAGED

MAX_MEGAPIXELS = 110
WORKING_PIXELS = 4_000_000
PREVIEW_PIXELS = 1_500_000
PREVIEW_BYTES = 200_000
LONGEST_SIDE = 8000
NOT_A_PICTURE = "A receipt must be a photo (JPEG, PNG, HEIC or WebP) or a PDF."
TOO_LARGE = f"The photo has over {MAX_MEGAPIXELS} megapixels. Save a smaller copy, and add that."
SIGNATURES = (b"\xff\xd8\xff", b"\x89PNG")
HEIC_BRANDS = {b"heic", b"heix", b"hevc", b"mif1", b"msf1"}


def photo(data: bytes) -> Image.Image:
    """In RGB, turned as its EXIF says, and no larger than reading needs."""
    is_heic = data[4:8] == b"ftyp" and data[8:12] in HEIC_BRANDS
    if is_heic:
        register_heif_opener()
    Image.MAX_IMAGE_PIXELS = None  # Ours is checked below, before anything is decoded.
    try:
        image = Image.open(BytesIO(data), formats=["HEIF"] if is_heic else ["JPEG", "PNG", "WEBP"])
        if image.width * image.height > MAX_MEGAPIXELS * 10**6:
            raise Unreadable(TOO_LARGE)
        image.draft("RGB", _size_within(image, WORKING_PIXELS))
        ImageOps.exif_transpose(image, in_place=True)
        return _on_white(within(image, WORKING_PIXELS))
    except UnidentifiedImageError:
        if is_heic or data.startswith(SIGNATURES):
            raise Unreadable(DAMAGED) from None
        raise WrongKind(NOT_A_PICTURE) from None
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError):
        raise Unreadable(DAMAGED) from None


def within(image: Image.Image, pixels: float) -> Image.Image:
    return image.resize(_size_within(image, pixels), reducing_gap=2)


def preview(image: Image.Image) -> bytes:
    pixels: float = PREVIEW_PIXELS
    while len(jpeg := _jpeg(within(image, pixels))) > PREVIEW_BYTES:
        pixels *= 0.7
    return jpeg


def _size_within(image: Image.Image, pixels: float) -> tuple[int, int]:
    scale = min(1, (pixels / (image.width * image.height)) ** 0.5, LONGEST_SIDE / max(image.size))
    return max(1, round(image.width * scale)), max(1, round(image.height * scale))


def _on_white(image: Image.Image) -> Image.Image:
    """A new image, so that the place and the camera stay behind with the old one."""
    if image.mode == "I;16":
        image = image.point(lambda value: value / 256)
    paper, ink = Image.new("RGB", image.size, "white"), image.convert("RGBA")
    paper.paste(ink, mask=ink)
    return paper


def _jpeg(image: Image.Image) -> bytes:
    file = BytesIO()
    image.save(file, "JPEG", quality=65, optimize=True)
    return file.getvalue()
