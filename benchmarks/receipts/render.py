"""Write made-up receipts as a phone would photograph them, with their answers.tsv."""

import argparse
import csv
import random
import tomllib
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
from babel.dates import format_date
from babel.numbers import format_decimal
from PIL import Image, ImageDraw, ImageFilter, ImageFont

LAYOUTS = tomllib.loads(Path(__file__).with_name("layouts.toml").read_text())
FONTS = ["DejaVuSansMono.ttf", "DejaVuSansCondensed.ttf", "LiberationMono-Regular.ttf"]
GOODS = ["Standard", "Menu 2", "Extra", "Mineral 0.5L", "Classic", "Premium XL", "Mini"]
WIDTH, MARGIN, ROW = 860, 40, 48


def filled(layout: dict[str, Any], chance: random.Random) -> tuple[list[str], date, Decimal]:
    prices = [Decimal(chance.randrange(90, 6000)) / 100 for _ in range(chance.randint(2, 9))]
    net = sum(prices, Decimal(0))
    tax, tip, other = (round(net * share / 100, 2) for share in (8, 15, 20))
    total, cash = net + tax, ((net + tax) // 20 + 1) * 20
    amounts = {"net": net, "tax": tax, "tip": tip, "other": other, "total": total, "cash": cash}
    amounts |= {"tipped": total + tip, "change": cash - total}
    day = date(2025, 1, 1) + timedelta(chance.randrange(365))

    def money(amount: Decimal) -> str:
        return format_decimal(amount, "#,##0.00", layout["locale"])

    text = layout["text"].format(
        items="\n".join(f"{chance.choice(GOODS)}|{money(price)}" for price in prices),
        date=format_date(day, layout["date"], layout["locale"]),
        later=format_date(day + timedelta(30), layout["date"], layout["locale"]),
        **{name: money(amount) for name, amount in amounts.items()},
    )
    return text.splitlines(), day, amounts[layout.get("paid", "total")]


def printed(lines: list[str], chance: random.Random) -> Image.Image:
    paper = Image.new("L", (WIDTH, ROW * len(lines) + 2 * MARGIN), 240)
    font, ink = ImageFont.truetype(chance.choice(FONTS), 32), chance.randint(20, 110)
    draw = ImageDraw.Draw(paper)
    for number, line in enumerate(lines):
        left, _, right = line.partition("|")
        draw.text((MARGIN, MARGIN + number * ROW), left, ink, font)
        draw.text((WIDTH - MARGIN, MARGIN + number * ROW), right, ink, font, anchor="ra")
    return paper


def photographed(paper: Image.Image, chance: random.Random) -> Image.Image:
    """On a table, in perspective, askew, shadowed, blurred, grainy and turned any way."""
    width, height = paper.size
    corners = [-200, -200, -200, height + 200, width + 200, height + 200, width + 200, -200]
    corners = [place + chance.randint(-50, 50) for place in corners]
    size, smooth = (width * 2, height * 2), Image.Resampling.BICUBIC
    photo = paper.transform(size, Image.Transform.QUAD, corners, smooth, fillcolor=90)
    photo = photo.rotate(chance.uniform(-7, 7), smooth, fillcolor=90)
    pixels = np.asarray(photo.filter(ImageFilter.GaussianBlur(chance.uniform(0.8, 2.6))), float)
    y, x = np.mgrid[: size[1], : size[0]]
    edge = (x + chance.uniform(-1, 1) * y - chance.uniform(0.2, 0.8) * size[0]) / 60
    pixels *= 1 - chance.uniform(0.1, 0.25) * (1 + np.tanh(edge))
    pixels += np.random.default_rng(chance.randrange(2**32)).normal(0, 6, pixels.shape)
    photo = Image.fromarray(pixels.clip(0, 255).astype("uint8"))
    return photo.rotate(chance.choice([0, 90, 180, 270]), expand=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--layouts", choices=LAYOUTS, default="held_out")
    parser.add_argument("--each", type=int, default=3)
    parser.add_argument("--seed", type=int, default=32)
    options = parser.parse_args()
    chance = random.Random(options.seed)
    options.folder.mkdir(parents=True, exist_ok=True)
    with (options.folder / "answers.tsv").open("w", newline="") as file:
        answers = csv.writer(file, delimiter="\t")
        answers.writerow(["file", "merchant", "date", "total", "currency"])
        for number, layout in enumerate(LAYOUTS[options.layouts] * options.each):
            lines, day, total = filled(layout, chance)
            name = f"{number:02}-{layout['locale']}.jpg"
            photographed(printed(lines, chance), chance).save(options.folder / name, quality=70)
            answers.writerow([name, lines[0], day, f"{total:.2f}", layout["currency"]])


if __name__ == "__main__":
    main()
