"""A report's pictures, read from the case's own copies."""

from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage

from analyst_app.base.arrays import Pixels
from analyst_app.report.as_seen import AsSeen, draw_seen
from analyst_app.report.drawing import Labelled, draw, head_box
from analyst_app.report.pages import Pages
from analyst_app.report.portraits import legible_portrait
from analyst_app.storage.case import Case, records
from analyst_app.workflows.case.restore import restore_face, restore_picture
from analyst_app.workflows.explain.pair_figures import FigureRow, pair_figures

PORTRAIT = (150, 180)


class Figures:
    """While pages are only measured, nothing is read or drawn."""

    def __init__(self, case: Case, pages: Pages) -> None:
        self._case = case
        self._painter = pages.painter
        # The PDF holds one copy of an image that is drawn again as the same object.
        self._portrait = lru_cache(256)(self._read_portrait)
        self._pixels = lru_cache(2)(lambda source: restore_picture(case, source).pixels)

    def portrait(self, area: QRectF, crop: records.StoredFace, small: bool = False) -> None:
        if self._painter:
            self._painter.drawImage(area, self._portrait(crop, 2 if small else 1))

    def chart(self, area: QRectF, sha256: str) -> None:
        if self._painter:
            draw(self._painter, area, _lightened(self._case.files.derived(sha256)), None, ())

    def crop(self, area: QRectF, crop: records.StoredFace, alone: bool = False) -> None:
        if self._painter:
            face = restore_face(self._case, crop)
            draw_seen(self._painter, area, AsSeen(face.pixels, face.landmarks, alone=alone))

    def marked_probe(self, whole: QRectF, close: QRectF, view: records.MarkedView) -> None:
        """As it was searched: adjusted, with its points and its paint."""
        if self._painter:
            original, adjustments = self._pixels(view.source), view.adjustments.live()
            pixels, at = adjustments.apply(original), view.landmarks.live()
            size = original.shape[1], original.shape[0]
            paint = adjustments.turned_discs(view.painted_out, size)
            marks = [("", point) for point in (at.right_eye, at.left_eye, at.mouth) if point]
            head = head_box(at, marks)
            draw(self._painter, whole, pixels, None, (), outline=head, paint=paint)
            draw(self._painter, close, pixels, head, marks, paint=paint)

    def seen(
        self,
        area: QRectF,
        shown: records.MarkedView | records.PhotoReviewed,
        marks: Sequence[Labelled],
        look: records.Look | None,
        alone: bool = False,
    ) -> None:
        """A head as a reviewer had it on screen. With `alone`, nobody else's face is left in."""
        if self._painter:
            pixels, at = self._pixels(shown.source), shown.landmarks.live()
            if isinstance(shown, records.MarkedView):
                at = shown.adjustments.live().to_original(at, (pixels.shape[1], pixels.shape[0]))
            draw_seen(self._painter, area, AsSeen(pixels, at, marks, look, alone=alone))

    def explanations(self, probe: records.StoredFace, known: records.StoredFace) -> list[FigureRow]:
        return pair_figures(restore_face(self._case, probe), restore_face(self._case, known))

    def picture(self, area: QRectF, pixels: Pixels) -> None:
        if self._painter:
            draw(self._painter, area, _on_white(pixels), None, ())

    def _read_portrait(self, crop: records.StoredFace, shrink: int) -> QImage:
        size = (side // shrink for side in PORTRAIT)
        return legible_portrait(restore_face(self._case, crop), *size)


def _on_white(pixels: Pixels) -> Pixels:
    if pixels.shape[-1] != 4:
        return pixels
    cover = pixels[..., 3:] / 255
    flat: Pixels = (pixels[..., :3] * cover + 255 * (1 - cover)).astype(np.uint8)
    return flat


def _lightened(chart: Pixels) -> Pixels:
    """The first release kept its charts on the window's dark ground. Their hues are kept."""
    hls = cv2.cvtColor(chart, cv2.COLOR_RGB2HLS)
    if (ground := float(np.median(hls[..., 1]))) > 127:
        return chart
    hls[..., 1] = np.interp(hls[..., 1], (ground, 255), (255, 0))
    return cv2.cvtColor(hls, cv2.COLOR_HLS2RGB)
