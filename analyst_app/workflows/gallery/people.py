"""Say who is who. Each step is logged, and can be undone unless an erasure has followed it."""

from collections.abc import Iterable, Mapping

from analyst_app.evidence.lists.columns import title_meaning
from analyst_app.storage.gallery import Change, Gallery, Person, PersonRecord, PersonSummary


def tell_apart(summary: PersonSummary) -> str:
    """A detail that none of their namesakes has, or else their id. Empty if they have none."""
    person, others = summary.person, summary.namesakes
    if not others:
        return person.identifier if others is None else ""
    shared = {detail for other in others for detail in _details(other)}
    own = [detail for detail in _details(person) if detail not in shared]
    own.sort(key=lambda detail: title_meaning(detail[0]) != "born")
    return own[0][1] if own else person.identifier


def _details(person: Person) -> list[tuple[str, str]]:
    return [detail for record in person.records for detail in record.details.items()]


def edit_record(
    gallery: Gallery,
    record_id: int,
    name: str,
    details: Mapping[str, str],
    seen: PersonRecord | None = None,
) -> None:
    """Its person stays the same. With `seen`, a colleague's later edit is not overwritten."""
    with gallery.edit() as editor:
        editor.people.edit_record(record_id, name, details, seen)


def merge_people(gallery: Gallery, person_id: int, others: Iterable[int]) -> None:
    """The first keeps their id and gains the others' records."""
    with gallery.edit() as editor:
        editor.people.merge(person_id, others)


def split_person(gallery: Gallery, photo_ids: Iterable[int]) -> int:
    """Make a new person of some of one person's photos, with their records. Gives the new id."""
    with gallery.edit() as editor:
        return editor.people.split(photo_ids)


def move_photo(gallery: Gallery, photo_id: int, record_id: int) -> None:
    """File a photo in another record, of any person, whose name and details it then shows."""
    with gallery.edit() as editor:
        editor.people.move_photo(photo_id, record_id)


def keep_apart(gallery: Gallery, person_id: int, other_id: int) -> None:
    """These two are different people. `Gallery.dismissed` then has the pair."""
    with gallery.edit() as editor:
        editor.people.keep_apart(person_id, other_id)


def keep_together(gallery: Gallery, person_id: int) -> None:
    """This person is one. They leave `Gallery.doubted`, and `Gallery.dismissed` has them."""
    with gallery.edit() as editor:
        editor.people.keep_together(person_id)


def undo(gallery: Gallery, change_id: int | None = None) -> Change:
    """Reverse one of `Gallery.changes`; by default the latest."""
    with gallery.edit() as editor:
        return editor.people.undo(change_id)
