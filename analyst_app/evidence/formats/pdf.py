"""The pictures on a PDF's pages, drawn as a viewer shows them and at their own resolution.

Drawing, unlike extracting, joins a scan that is stored in strips or layers, turns it upright,
and leaves covered whatever the page covers. Importing this loads PDFium, so import it on use.
"""

import math
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import numpy as np
import pypdfium2 as pdfium

from analyst_app.base.arrays import Pixels
from analyst_app.base.errors import Refusal
from analyst_app.evidence.photos import MAX_PIXELS

MAX_DRAWN_PIXELS = 50_000_000
_ORNAMENT = 0.1
"""A picture with less than this share of the largest one's pixels does not set the resolution."""
_PDFIUM = threading.Lock()
"""PDFium is not safe from several threads, even on separate documents."""


def page_count(content: bytes, name: str) -> int:
    with _opened(content, name) as document:
        return len(document)


def draw_page(content: bytes, number: int, name: str) -> Pixels | None:
    """The part of a page, counted from 1, that holds pictures. None if it has only text."""
    with _opened(content, name) as document, closing(document[number - 1]) as page:
        images = list(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]))
        placed = [(image.get_px_size(), _placement(image)) for image in images]
        if sum(math.prod(size) for size, _ in placed) > MAX_PIXELS:
            limit = MAX_PIXELS // 1_000_000
            raise Refusal(f"{name} is too large: the limit is {limit} megapixels a page.")
        if not placed:
            return None
        boxes = np.array([matrix.on_rect(0, 0, 1, 1) for _, matrix in placed])
        visible = np.array(page.get_bbox())
        low = np.maximum(boxes[:, :2].min(axis=0), visible[:2])
        high = np.minimum(boxes[:, 2:].max(axis=0), visible[2:])
        if (high - low < 1).any() or not any(math.prod(size) for size, _ in placed):
            return None
        page.set_cropbox(*low, *high)
        scale = min(_resolution(placed), math.sqrt(MAX_DRAWN_PIXELS / (high - low).prod()))
        # The size is rounded up, and a pixel too many would blur every other.
        with closing(page.render(scale * (1 - 1e-5), rev_byteorder=True)) as bitmap:
            return np.array(bitmap.to_numpy()[..., :3])


@contextmanager
def _opened(content: bytes, name: str) -> Iterator[Any]:
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(content)) as document:
            yield document
    except pdfium.PdfiumError as error:
        if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
            raise Refusal(f"{name} is locked with a password. Save a copy without it.") from error
        raise Refusal(f"{name} is a truncated or damaged PDF file.") from error


def _placement(image: Any) -> Any:
    """The matrix from the unit square to the page, through any forms that hold the image."""
    matrix = image.get_matrix()
    while image := image.container:
        matrix = matrix.multiply(image.get_matrix())
    return matrix


def _resolution(placed: list[tuple[tuple[int, int], Any]]) -> float:
    """Pixels to the point, of the finest picture."""
    largest = max(math.prod(size) for size, _ in placed)
    return max(
        pixels / max(points, 1)
        for size, at in placed
        if math.prod(size) >= _ORNAMENT * largest
        for pixels, points in zip(size, np.hypot((at.a, at.c), (at.b, at.d)), strict=True)
    )
