"""What each reviewer saw, noted and concluded."""

from collections.abc import Iterator, Mapping

from PySide6.QtCore import QRectF

from analyst_app.report import text_layout as styles
from analyst_app.report.case.faces import known_crop, panels, write_panels
from analyst_app.report.figures import Figures
from analyst_app.report.pages import LEFT, WIDTH, Pages, StyledCell
from analyst_app.report.text_layout import TextLines
from analyst_app.storage.case import records
from analyst_app.storage.case.examinations import Examination
from analyst_app.storage.case.history import History
from analyst_app.storage.case.runs import Logged, Pairing
from analyst_app.storage.case.vocabulary import FacialComponent
from analyst_app.workflows.case import log_text
from analyst_app.workflows.case.log_text import moment
from analyst_app.workflows.evidence import whereabouts
from analyst_app.workflows.findings import statements
from analyst_app.workflows.search.namesakes import particulars
from analyst_app.workflows.search.score_text import plain_name, score_text

_HEIGHT, _FIGURE = 190.0, 120.0


def write(pages: Pages, figures: Figures, history: History, explain: bool) -> None:
    """Findings by unknown, and then what was set aside."""
    reviews = list(history.reviews.values())
    judged = [review for review in reviews if review.judged]
    judged.sort(key=lambda each: (each.basis.unknown is None, each.basis.unknown or 0))
    pages.heading("Comparisons and opinions", keep=_HEIGHT + 210 if judged else 40)
    if not judged:
        pages.paragraph("No comparison has been recorded.", styles.LABEL)
    for review in judged:
        whom = log_text.unknown_name(history, review.basis)
        if review.person:
            joint = " and" if review.basis.unknown else ": the comparison with"
            pages.subheading(f"{whom}{joint} {log_text.person_name(review)}", keep=_HEIGHT + 170)
            pages.facts(_facts(history, review))
            _features(pages, figures, history, review)
        else:
            pages.subheading(f"{whom}: search {review.basis.number} as a whole")
            pages.facts([("Not a finding", log_text.set_aside(review.basis))])
        _opinions(pages, review)
        if explain and review.person:
            _explanations(pages, figures, review)
    seen = [
        (
            log_text.inquiry_name(review.basis),
            str(review.candidate.rank) if review.candidate else "",
            log_text.person_name(review),
            _photo_names(history, review),
        )
        for review in reviews
        if review.person and not review.judged
    ]
    if seen:
        pages.subheading("Looked at, with nothing recorded")
        pages.table(("In", "Rank", "Person", "Photos"), (15, 8, 37, 40), seen)


def _facts(history: History, review: Examination) -> Iterator[tuple[str, StyledCell]]:
    assert review.person
    compared = (it.view.source.origin for it in review.compared().values())
    if why := log_text.set_aside(review.basis):
        yield "Not a finding", (why, styles.NOTICE)
    for caution in statements.cautions(history, review):
        yield "Caution", (caution, styles.NOTICE)
    yield "Pictures compared", "\n".join(whereabouts.of_picture(history, it) for it in compared)
    yield "Why this person", statements.provenance(review)
    yield "Their details", " · ".join(particulars(review.person))
    yield "Their photos seen", _photo_names(history, review)
    if isinstance(review.basis, Pairing):
        yield "Probe's quality", " ".join(next(iter(review.compared().values())).quality)
        yield "Their photo's quality", " ".join(review.basis.pair.known.quality)
    else:
        yield "By chance", statements.by_chance(review)
    for each in history.casework.analyses(review.basis):
        said, when = each.entry.record, "before" if each.first else "after"
        who = f"{log_text.signature(said.reviewer)}, {when} opening a known face in Compare."
        yield "Probe analysed", f"{who} {log_text.analysis(said)} {said.note}"
    for entry in review.scores:
        each_score = entry.record.scores.items()
        scores = "; ".join(f"{plain_name(name)} {score_text(it)}" for name, it in each_score)
        figure = " ".join((statements.scores_seen(entry.record), *entry.record.warnings))
        yield "Scores shown", f"{moment(entry.time)} UTC: {scores}. {figure}"


def _features(pages: Pages, figures: Figures, history: History, review: Examination) -> None:
    """Each reviewer's pictures, unless they would repeat the first's."""
    pages.skip(4)
    printed = None
    for chair, looks in review.judged_looks.items():
        noted = review.noted(chair)
        adjusted = {key: look for key, look in looks.items() if log_text.look(look)}
        seen = adjusted, list(review.judged_photos[chair])
        fresh = seen != printed or any(each.marks for each in noted.values())
        who = f"{chair}, second reviewer" if chair else "The examiner"
        pages.need(60 + _HEIGHT * fresh)
        pages.paragraph(who, styles.COLUMN, after=3)
        if fresh:
            probes, known = panels(figures, history, review, chair)
            write_panels(pages, [*probes, *known], _HEIGHT)
            printed = seen
        if noted:
            _observations(pages, noted)
        else:
            pages.paragraph(statements.NO_FEATURES, styles.LABEL)


def _photo_names(history: History, review: Examination) -> str:
    return "; ".join(
        log_text.picture_name(history, each.source.origin) for each in review.photos.values()
    )


def _observations(pages: Pages, noted: Mapping[FacialComponent, records.Observation]) -> None:
    rows = (
        (
            str(component.number) if said.marks else "",
            component.capitalize(),
            ((said.finding or "no finding").capitalize(), styles.STRONG),
            said.note,
            (log_text.mode(said.reviewer).capitalize(), styles.ASIDE),
        )
        for component in FacialComponent
        if (said := noted.get(component))
    )
    pages.table(("Mark", "Component", "Finding", "Note", "Mode"), (7, 21, 12, 49, 11), rows)


def _opinions(pages: Pages, review: Examination) -> None:
    if not review.opinions:
        pages.paragraph("No opinion was recorded.", styles.LABEL)
        return
    standing = {each.number for each in (*review.standing, review.resolution) if each}
    entries: list[Logged[records.Opinion | records.Resolution]] = [
        *review.opinions,
        *review.resolutions,
    ]
    rows = []
    for entry in sorted(entries, key=lambda each: each.number):
        said, stands = entry.record, entry.number in standing
        words = log_text.conclusion(said).capitalize()
        resolves = isinstance(said, records.Resolution)
        who = f"Resolved by {said.reviewer.name}" if resolves else log_text.signature(said.reviewer)
        knew = "" if resolves else statements.conditions(review, entry.number, said.reviewer)
        opinion = (words, styles.STRONG) if stands else (f"{words} (revised later)", styles.ASIDE)
        rows.append((opinion, f"{who}\n{moment(entry.time)} UTC", said.note, (knew, styles.ASIDE)))
    pages.table(("Opinion", "By", "Reasons", "Mode"), (21, 26, 37, 16), rows)
    if review.disputed:
        pages.notice(log_text.DISPUTED)


def _explanations(pages: Pages, figures: Figures, review: Examination) -> None:
    probe = next(iter(review.compared().values())).crop
    for row in figures.explanations(probe, known_crop(review)):
        pages.need(_FIGURE + 70)
        pages.paragraph(f"{row.title}: what the method sees, which is no opinion", styles.COLUMN, 3)
        width = WIDTH / len(row.pictures)
        for place, (caption, pixels) in enumerate(row.pictures.items()):
            x = LEFT + place * width
            figures.picture(QRectF(x, pages.y, width - 6, _FIGURE), pixels)
            pages.put(TextLines(caption, styles.CAPTION, width), x, pages.y + _FIGURE + 1)
        pages.y += _FIGURE + 14
        pages.paragraph(row.about, styles.CAPTION)
