"""What a search says about itself, the same in the window, the terminal and the report."""

from collections.abc import Container, Iterator, Sequence

from analyst_app.base.wording import counted
from analyst_app.faces.quality_checks import QualityCheck, quality_checks
from analyst_app.recognition.open_set import FEWEST_PEOPLE
from analyst_app.workflows.search.query import SearchResult

MASK_NOTE = QualityCheck("Face mask", "Noticed, so the lower face is left out.", True)


def view_notes(result: SearchResult, index: int) -> list[QualityCheck]:
    return [MASK_NOTE] * (index in result.masked) + quality_checks(result.faces[index])


def warnings_for(result: SearchResult) -> Iterator[str]:
    """The gravest first: the window has room for two."""
    views = result.query.views
    fate = "pooled at the analyst's word" if result.query.pool_all else "left out"
    for index in result.disagreeing:
        name = f"View {index + 1}, {views[index].picture.origin.label},"
        yield f"{name} seems to show somebody else. It was {fate}."
    faults: dict[str, list[str]] = {}
    for index in result.pooled:
        origin = views[index].picture.origin
        if any(candidate.sha256 == origin.sha256 for candidate in result.candidates):
            yield f"{origin.name} is itself in the gallery, so its own scores say nothing."
        damage = [origin.damage.sentence] if origin.damage else []
        poor = (f"{note.topic}: {note.text}" for note in view_notes(result, index) if note.poor)
        for fault in (*damage, *poor):
            faults.setdefault(fault, []).append(str(index + 1))
    for fault, numbers in faults.items():
        whose = f"View{'s' * bool(numbers[1:])} {', '.join(numbers)}. " if views[1:] else ""
        yield whose + fault


def may_be_several(result: SearchResult, doubted: Container[int]) -> Iterator[str]:
    """Format 1 joined namesakes, so some of such a candidate's details may be another person's."""
    for each in result.candidates:
        if each.person_id in doubted:
            yield (
                f"Candidate {each.rank}, {each.subject}, may be several people of one name, so the "
                "details shown may not belong to this photo. Review them in the Gallery view."
            )


def too_few(people: int, in_gallery: int) -> str:
    """Why so few people give no by-chance figure; empty when they are enough."""
    if people >= FEWEST_PEOPLE:
        return ""
    why = "The filter leaves too few" if people < in_gallery else "This gallery is too small"
    return f"{why} to say how unusual a score is: that takes {FEWEST_PEOPLE} people."


def filter_statement(conditions: Sequence[object], searched: int, people: int) -> str:
    """Empty with no filter."""
    if not conditions:
        return ""
    return (
        f"Searched {searched:,} of {counted(people, 'person', 'people')}: those with "
        f"{' and '.join(map(str, conditions))}, or with no value."
    )


def filter_of(result: SearchResult) -> str:
    people = result.provenance.gallery_people
    return filter_statement(result.query.where, result.people_searched, people)
