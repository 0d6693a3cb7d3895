"""What each reviewer saw, noted and concluded."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QRectF

from analyst_app.report import text_layout as styles
from analyst_app.report.figures import Figures, Labelled
from analyst_app.report.pages import LEFT, WIDTH, Pages
from analyst_app.report.text_layout import TextLines
from analyst_app.storage.case import records
from analyst_app.storage.case.history import Examination, History, seat
from analyst_app.storage.case.records import picture_key
from analyst_app.storage.case.vocabulary import FacialComponent
from analyst_app.workflows.case import log_text
from analyst_app.workflows.search.namesakes import particulars

_SIDE = (WIDTH - 8) / 2
_HEIGHT = 210.0

Observations = Mapping[FacialComponent, records.Observation]
Panel = tuple[str, Callable[[QRectF], None]]
"""A caption, and how to draw its picture."""


def write(pages: Pages, figures: Figures, history: History) -> None:
    reviews = list(history.reviews.values())
    judged = [review for review in reviews if review.judged]
    pages.heading("Comparisons and opinions", keep=_HEIGHT + 210 if judged else 40)
    if not judged:
        pages.paragraph("No comparison has been recorded.", styles.LABEL)
    for review in judged:
        if review.candidate:
            _comparison(pages, figures, history, review, review.candidate)
        else:
            pages.subheading(f"Search {review.run.number} as a whole")
            _opinions(pages, review)
    seen = [
        (
            str(review.run.number),
            str(review.candidate.rank),
            log_text.candidate_name(review.run, review.candidate.person_id),
            names,
        )
        for review in reviews
        if review.candidate and not review.judged and (names := _photo_names(history, review))
    ]
    if seen:
        pages.subheading("Looked at, with nothing recorded")
        pages.table(("Search", "Rank", "Candidate", "Photos"), (9, 8, 40, 43), seen)


def _comparison(
    pages: Pages,
    figures: Figures,
    history: History,
    review: Examination,
    candidate: records.ListedCandidate,
) -> None:
    run = review.run
    name = log_text.candidate_name(run, candidate.person_id)
    pages.subheading(f"{log_text.unknown_name(history, run)} and {name}", keep=_HEIGHT + 180)
    pages.facts(
        [
            ("Not a finding", log_text.set_aside(run)),
            ("Probe", log_text.probe_name(history, run)),
            ("Listed", f"Rank {candidate.rank} in search {run.number}"),
            ("Gallery details", " · ".join(particulars(candidate))),
            ("Photos reviewed", _photo_names(history, review)),
        ]
    )
    pages.skip(4)
    noted = {chair: found for chair in review.observations if (found := review.noted(chair))}
    for place, observations in enumerate(noted.values() or [{}]):
        marked = any(each.marks for each in observations.values())
        if observations:
            pages.need(60 + _HEIGHT * (marked or place == 0))
            who = log_text.signature([*observations.values()][-1].reviewer)
            pages.paragraph(f"Features noted · {who}", styles.COLUMN, after=3)
        if marked or place == 0:
            _pictures(pages, _panels(figures, history, review, candidate, observations))
        if observations:
            _observations(pages, observations)
    _opinions(pages, review)


def _photo_names(history: History, review: Examination) -> str:
    return "; ".join(
        log_text.picture_name(history, each.source.origin) for each in review.photos.values()
    )


def _panels(
    figures: Figures,
    history: History,
    review: Examination,
    candidate: records.ListedCandidate,
    observations: Observations,
) -> list[Panel]:
    """One picture of each side, and every other that bears a mark."""
    marks: dict[str, list[Labelled]] = {}
    for component, observation in observations.items():
        for mark in observation.marks:
            marks.setdefault(mark.picture, []).append((str(component.number), mark.point))

    def panel(side: str, shown: records.MarkedView | records.PhotoReviewed, turns: int) -> Panel:
        own = marks.get(picture_key(shown.source.origin), [])
        draw = partial(
            figures.original,
            source=shown.source,
            landmarks=shown.landmarks.live(),
            marks=own,
            quarter_turns=turns,
        )
        return f"{side}, unadjusted: {log_text.picture_name(history, shown.source.origin)}", draw

    views = {picture_key(view.source.origin): view for view in review.run.search.views}
    probes = [
        view for key, view in views.items() if key in marks
    ] or review.run.search.pooled_views[:1]
    photos = [photo for key, photo in review.photos.items() if key in marks]
    panels = [panel("Probe", view, view.adjustments.quarter_turns) for view in probes]
    panels += [panel("Candidate", photo, 0) for photo in photos or [*review.photos.values()][:1]]
    if not review.photos:
        caption = "Candidate: the gallery's crop. The original is not in the case."
        panels.append((caption, partial(figures.crop, crop=candidate.face)))
    return panels


def _pictures(pages: Pages, panels: list[Panel]) -> None:
    for start in range(0, len(panels), 2):
        pair = [
            (TextLines(text, styles.CAPTION, _SIDE, 2), draw) for text, draw in panels[start:][:2]
        ]
        height = _HEIGHT + 8 + max(caption.height for caption, _ in pair)
        pages.need(height)
        for x, (caption, draw) in zip((LEFT, LEFT + WIDTH - _SIDE), pair, strict=False):
            draw(QRectF(x, pages.y, _SIDE, _HEIGHT))
            pages.put(caption, x, pages.y + _HEIGHT + 2)
        pages.y += height


def _observations(pages: Pages, observations: Observations) -> None:
    rows = (
        (
            str(component.number) if said.marks else "",
            component.capitalize(),
            ((said.finding or "no finding").capitalize(), styles.STRONG),
            said.note,
            (log_text.mode(said.reviewer).capitalize(), styles.ASIDE),
        )
        for component in FacialComponent
        if (said := observations.get(component))
    )
    pages.table(("Mark", "Component", "Finding", "Note", "Mode"), (7, 21, 12, 49, 11), rows)


def _opinions(pages: Pages, review: Examination) -> None:
    if not review.opinions:
        pages.paragraph("No opinion was recorded.", styles.LABEL)
        return
    rows = (
        (
            (opinion.record.outcome.capitalize(), styles.STRONG)
            if opinion is review.opinion(seat(opinion.record.reviewer))
            else (f"{opinion.record.outcome.capitalize()} (revised later)", styles.ASIDE),
            f"{log_text.signature(opinion.record.reviewer)}\n{log_text.moment(opinion.time)} UTC",
            opinion.record.note,
            (log_text.mode(opinion.record.reviewer).capitalize(), styles.ASIDE),
        )
        for opinion in review.opinions
    )
    pages.table(("Opinion", "By", "Reasons", "Mode"), (19, 27, 43, 11), rows)
