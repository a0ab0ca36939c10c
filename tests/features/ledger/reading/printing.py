"""PDFs from pictures of pages, in which two spaces part the cells and a form feed the pages."""

import re
from io import BytesIO
from textwrap import dedent

from reportlab.pdfgen.canvas import Canvas

CELL = re.compile(r"\S+(?: \S+)*")
SET_RIGHT = re.compile(r"[-+($£ ]*[\d,. ]+[.,]\d\d[-+) CRDSH€]*")
SIZE, WIDTH, LEADING = 8, 4.8, 11


def printed(picture, font="Helvetica", turned=False, **options):
    """Cells are drawn last first, since a PDF need not draw in the order of reading."""
    file = BytesIO()
    canvas = Canvas(file, pagesize=(842, 842), **options)
    for page in dedent(picture.replace("\f", "<page>")).split("<page>"):
        if turned:
            canvas.translate(842, 0)
            canvas.rotate(90)
        canvas.setFont(font, SIZE)
        for number, line in reversed(list(enumerate(page.splitlines()))):
            for cell in reversed(list(CELL.finditer(line))):
                y = 810 - number * LEADING
                if SET_RIGHT.fullmatch(cell[0]):
                    canvas.drawRightString(30 + cell.end() * WIDTH, y, cell[0])
                else:
                    canvas.drawString(30 + cell.start() * WIDTH, y, cell[0])
        canvas.showPage()
    canvas.save()
    return file.getvalue()
