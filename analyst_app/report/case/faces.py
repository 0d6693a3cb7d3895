"""The two sides of an examination, as a reviewer saw them."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QRectF

from analyst_app.evidence.picture import Adjustments
from analyst_app.report import text_layout as styles
from analyst_app.report.drawing import Labelled
from analyst_app.report.figures import Figures
from analyst_app.report.pages import LEFT, WIDTH, Pages
from analyst_app.report.text_layout import TextLines
from analyst_app.storage.case import records
from analyst_app.storage.case.examinations import Examination, Seat
from analyst_app.storage.case.history import History
from analyst_app.storage.case.records import Look, Side, picture_key
from analyst_app.storage.case.runs import Pairing
from analyst_app.storage.stored import StoredAdjustments
from analyst_app.workflows.case import log_text
from analyst_app.workflows.evidence import whereabouts

_SIDE = (WIDTH - 8) / 2
_CROP_ONLY = "Known: the gallery's crop. No original photo had been opened."

Panel = tuple[str, Callable[[QRectF], None]]
"""A caption, and how to draw its picture."""


def panels(
    figures: Figures, history: History, review: Examination, chair: Seat, alone: bool = False
) -> tuple[list[Panel], list[Panel]]:
    """Of each side: every picture that bears a mark, or else the first.

    With `alone` they are for an outsider: no marks, no mirroring, and nobody else's face.
    """
    marks: dict[str, list[Labelled]] = {}
    for component, observation in review.noted(chair).items():
        for mark in observation.marks:
            marks.setdefault(mark.picture, []).append((str(component.number), mark.point))

    def panel(side: Side, shown: records.MarkedView | records.PhotoReviewed) -> Panel:
        key = picture_key(shown.source.origin)
        look = review.judged_looks.get(chair, {}).get((side, key))
        if look is None and isinstance(shown, records.MarkedView):
            look = _only_turned(key, shown)
        how = log_text.look(look) or "unadjusted"
        if alone and look and look.mirrored:  # A scar on the wrong cheek would mislead.
            look = replace(look, mirrored=False)
            how = f"{log_text.look(look) or 'unadjusted'} (the reviewer saw it mirrored)"
        own = () if alone else marks.get(key, ())
        where = whereabouts.of_picture(history, shown.source.origin)
        caption = f"{side.capitalize()}: {where}. As shown: {how}."
        return caption, partial(figures.seen, shown=shown, marks=own, look=look, alone=alone)

    views = {key: each.view for key, each in review.compared(chair).items()}
    photos: dict[str, records.MarkedView | records.PhotoReviewed] = dict(
        review.judged_photos[chair]
    )
    if isinstance(review.basis, Pairing):
        chosen = review.basis.pair.known.view
        photos = {picture_key(chosen.source.origin): chosen} | photos
    probes = [panel("probe", views[key]) for key in _marked_or_first([*views], marks)]
    known = [panel("known", photos[key]) for key in _marked_or_first([*photos], marks)]
    if review.candidate and not known:
        known = [(_CROP_ONLY, partial(figures.crop, crop=review.candidate.face, alone=alone))]
    return probes, known


def write_panels(pages: Pages, shown: Sequence[Panel], height: float) -> None:
    for start in range(0, len(shown), 2):
        pair = [
            (TextLines(text, styles.CAPTION, _SIDE, 4), draw) for text, draw in shown[start:][:2]
        ]
        whole = height + 8 + max(caption.height for caption, _ in pair)
        pages.need(whole)
        for x, (caption, draw) in zip((LEFT, LEFT + WIDTH - _SIDE), pair, strict=False):
            draw(QRectF(x, pages.y, _SIDE, height))
            pages.put(caption, x, pages.y + height + 2)
        pages.y += whole


def known_crop(review: Examination) -> records.StoredFace:
    if isinstance(review.basis, Pairing):
        return review.basis.pair.known.crop
    assert review.candidate
    return review.candidate.face


def _marked_or_first(keys: list[str], marks: dict[str, list[Labelled]]) -> list[str]:
    return [key for key in keys if key in marks] or keys[:1]


def _only_turned(key: str, view: records.MarkedView) -> Look:
    """As the first release showed every probe."""
    upright = Adjustments(quarter_turns=view.adjustments.quarter_turns)
    return Look(key, StoredAdjustments.of(upright), False)
