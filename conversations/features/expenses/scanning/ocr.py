"""Reading a picture's text with RapidOCR, whose models come in its wheel.

A glance at a small copy says where the text is and which way it lies. The text is then levelled
and found again, since rows that lie sideways or askew get lost or run into each other.
"""

import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import rapidocr
from numpy.typing import NDArray
from PIL import Image, ImageFilter, ImageOps
from rapidocr import RapidOCR

from conversations.features.expenses.scanning.dating import agreed
from conversations.features.expenses.scanning.pictures import within
from conversations.features.expenses.scanning.rows import Piece, rows

GLANCE_PIXELS = 300_000
FINDING_PIXELS = 600_000
MOST_BOXES = 300
MOST_DATES = 4
SAMPLE = 4
LEAST_CONFIDENCE = 0.6
LIKE_A_DATE = re.compile(r"\d[./-]\d\d?[./-]\d|\d[./-]20\d\d|\b\d{4}20\d\d\b")
OUTWARDS = np.array([[-0.5, -0.05], [0.5, -0.05], [0.5, 0.05], [-0.5, 0.05]])
THREADS = 2
MODELS = Path(rapidocr.__file__).parent / "models"
SETTINGS = {
    # Given no path, it would download a model that it missed.
    "Det.model_path": str(MODELS / "PP-OCRv6_det_small.onnx"),
    "Rec.model_path": str(MODELS / "PP-OCRv6_rec_small.onnx"),
    "Global.log_level": "critical",
    "Global.max_side_len": 4000,
    "Det.limit_side_len": 32,  # Anything narrower is enlarged.
    "Rec.rec_img_shape": [3, 48, 64],  # Anything shorter is padded.
    "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
    # Its own threads spin while they wait, which is slow on a busy machine.
    "EngineConfig.onnxruntime.intra_op_num_threads": 1,
}

# A box is four (x, y) corners, clockwise from the top left.
Boxes = NDArray[Any]


def read(image: Image.Image) -> tuple[list[str], Image.Image]:
    """The rows of text, and the image turned upright."""
    engine = RapidOCR(params=SETTINGS)
    boxes = _find(engine, image, GLANCE_PIXELS)
    if not len(boxes):
        return [], image
    if _heights(boxes).sum() > _widths(boxes).sum():
        image, boxes = _turned(image, boxes)
    if _is_upside_down(engine, image, boxes):
        image, boxes = _turned(*_turned(image, boxes))
    return _rows(engine, _straightened(image, boxes)), image


def _rows(engine: RapidOCR, image: Image.Image) -> list[str]:
    boxes = _find(engine, image, FINDING_PIXELS)
    if not len(boxes):
        return []
    boxes = boxes[np.argsort(boxes[:, 0, 1])]
    if len(boxes) > MOST_BOXES:  # The merchant is at the head, and the total near the foot.
        boxes = np.concatenate([boxes[: MOST_BOXES // 3], boxes[-MOST_BOXES * 2 // 3 :]])
    texts = _recognise(engine, image, boxes)
    pieces = map(Piece, texts, boxes[:, 0, 0], boxes[:, 1, 0], _levelled(boxes), _heights(boxes))
    return rows(piece for piece in pieces if piece.text)


def _find(engine: RapidOCR, image: Image.Image, pixels: int) -> Boxes:
    small = within(image, pixels)
    if min(small.size) < 32:
        return np.empty((0, 4, 2))
    boxes = getattr(engine(small, use_cls=False, use_rec=False), "boxes", None)
    return np.empty((0, 4, 2)) if boxes is None else np.array(boxes) * image.width / small.width


def _recognise(engine: RapidOCR, image: Image.Image, boxes: Boxes) -> list[str]:
    readings = _try(engine, [_cut(image, box) for box in boxes])
    texts = [text.strip() if score >= LEAST_CONFIDENCE else "" for text, score in readings]
    dated = [place for place, text in enumerate(texts) if LIKE_A_DATE.search(text)]
    for place in dated[:MOST_DATES]:
        texts[place] = _read_again(engine, image, boxes[place], texts[place])
    return texts


def _read_again(engine: RapidOCR, image: Image.Image, box: Boxes, text: str) -> str:
    """No sum confirms a date, and a gap in thin print makes a 6 of an 8. So readings vote."""
    cut = _cut(image, box + OUTWARDS * _heights(box))
    bolder, darker = cut.filter(ImageFilter.MinFilter(3)), _darker(cut)
    wider = [one.resize((one.width * 3 // 2, one.height)) for one in (cut, darker)]
    return agreed([text, *(other for other, _ in _try(engine, [bolder, darker, *wider]))])


def _darker(cut: Image.Image) -> Image.Image:
    """With the dots of thermal print run together, and faint strokes brought out."""
    soft = cut.resize((cut.width * 64 // cut.height + 1, 64)).filter(ImageFilter.GaussianBlur(1.3))
    return ImageOps.autocontrast(soft.convert("L")).point(lambda v: v**3 // 255**2).convert("RGB")


def _try(engine: RapidOCR, cuts: list[Image.Image]) -> list[tuple[str, float]]:
    with ThreadPoolExecutor(THREADS) as pool:
        results = pool.map(engine.recognize_txt, ([np.asarray(cut)] for cut in cuts))
        return [("".join(result.txts or ()), result.scores[0]) for result in results]


def _is_upside_down(engine: RapidOCR, image: Image.Image, boxes: Boxes) -> bool:
    # A word or two: long enough to tell by, and quick to read.
    sample = np.argsort(abs(_widths(boxes) / _heights(boxes) - 7))[:SAMPLE]
    cuts = [_cut(image, box) for box in boxes[sample]]
    upright, inverted = (
        sum(len(text) * score**4 for text, score in _try(engine, [c.rotate(turn) for c in cuts]))
        for turn in (0, 180)
    )
    return inverted > upright


def _turned(image: Image.Image, boxes: Boxes) -> tuple[Image.Image, Boxes]:
    """By a quarter, anticlockwise."""
    corners = np.stack([boxes[..., 1], image.width - boxes[..., 0]], axis=-1)
    return image.transpose(Image.Transpose.ROTATE_90), np.roll(corners, -1, axis=1)


def _straightened(image: Image.Image, boxes: Boxes) -> Image.Image:
    """The part that has text, turned so that its rows are level."""
    along = _widths(boxes) @ (boxes[:, 1] - boxes[:, 0])
    x, y = along / np.linalg.norm(along)
    axes = np.array([[x, y], [-y, x]])
    corners = boxes.reshape(-1, 2) @ axes.T
    margin = 4 * np.median(_heights(boxes))
    (left, top), (right, bottom) = corners.min(axis=0) - margin, corners.max(axis=0) + margin
    return _cut(
        image, np.array([[left, top], [right, top], [right, bottom], [left, bottom]]) @ axes
    )


def _cut(image: Image.Image, box: Boxes) -> Image.Image:
    size = max(1, round(float(_widths(box)))), max(1, round(float(_heights(box))))
    corners = box[[0, 3, 2, 1]].flatten().tolist()
    return image.transform(
        size, Image.Transform.QUAD, corners, Image.Resampling.BICUBIC, fillcolor="white"
    )


def _levelled(boxes: Boxes) -> NDArray[Any]:
    """How far down each box would be if the rows were level. Perspective makes them fan out."""
    x, y = boxes.mean(axis=1).T
    run, rise = (boxes[:, 1] - boxes[:, 0]).T
    slopes = rise / np.maximum(run, 1)
    # Long boxes near by say most about a row's slope.
    nearness = np.exp(-(((y[:, None] - y) / (8 * np.median(_heights(boxes)))) ** 2))
    weights = nearness * _widths(boxes) ** 2
    return np.asarray(y - (weights @ slopes) / weights.sum(axis=1) * (x - x.mean()))


def _widths(boxes: Boxes) -> NDArray[Any]:
    return np.asarray(np.linalg.norm(boxes[..., 1, :] - boxes[..., 0, :], axis=-1))


def _heights(boxes: Boxes) -> NDArray[Any]:
    return np.asarray(np.linalg.norm(boxes[..., 3, :] - boxes[..., 0, :], axis=-1))
