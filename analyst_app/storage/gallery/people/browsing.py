"""Read about many people in a few statements, since on a server each one is a round trip."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

import numpy as np

from analyst_app.base.arrays import Rows
from analyst_app.storage import sql
from analyst_app.storage.connection import Connection, Damaged, containing, listed, numbered
from analyst_app.storage.gallery import crops
from analyst_app.storage.gallery.details.values import folded
from analyst_app.storage.gallery.people.booking import name_key
from analyst_app.storage.gallery.records import Person, from_json

_MOST_NAMESAKES = 12


@dataclass(frozen=True)
class PersonSummary:
    person: Person
    namesakes: tuple[Person, ...] | None
    """None if there are too many to compare."""
    faces: int
    waiting: int
    crop: crops.Crop | None
    """Of their first face. None if that is damaged, since they must stay removable."""


def matching(db: Connection, text: str, doubted: bool) -> Rows:
    words = folded(text).split()[:32]
    patterns = numbered("word", (containing(word[:200]) for word in words))
    ids = db.value(sql.gallery.people_matching(len(words), doubted), **patterns)
    return np.fromstring(ids or "", np.int32, sep=",")


def names(db: Connection, kind: Literal["person", "photo"], ids: Collection[int]) -> dict[int, str]:
    """Of those that are still there."""
    if kind == "photo":
        return {row[0]: row[1] for row in db.run(sql.gallery.NAMES_ON_PHOTOS, ids=listed(ids))}
    rows = db.run(sql.gallery.NAMES_OF_PEOPLE, ids=listed(ids))
    return {who: from_json(theirs, list[str])[0] for who, theirs in rows}


def summaries(db: Connection, ids: Collection[int]) -> dict[int, PersonSummary]:
    """Of those who are still there."""
    rows = db.run(sql.gallery.SAME_NAME, ids=listed(ids), count=_MOST_NAMESAKES + 2)
    same_name = {(who, key): set(map(int, theirs.split(","))) - {who} for who, key, theirs in rows}
    people = _people(db, set(ids).union(*same_name.values()))
    counts = db.run(sql.gallery.PHOTO_COUNTS, ids=listed(ids)).fetchall()
    firsts = _crops(db, [row["first"] for row in counts if row["faces"]])
    found = {}
    for who, faces, waiting, first in counts:
        if person := people.get(who):
            others = same_name.get((who, name_key(person.subject)), set())
            namesakes = tuple(people[each] for each in others if each in people)
            few = len(others) <= _MOST_NAMESAKES
            found[who] = PersonSummary(
                person, namesakes if few else None, faces, waiting, firsts.get(first)
            )
    return found


def _people(db: Connection, ids: Collection[int]) -> dict[int, Person]:
    people = {}
    rows = db.run(sql.gallery.PEOPLE, ids=listed(ids))
    for who, records in groupby(rows, key=lambda row: row["person"]):
        with suppress(Damaged):
            people[who] = Person.from_rows(list(records))
    return people


def _crops(db: Connection, photo_ids: Collection[int]) -> dict[int, crops.Crop]:
    found = {}
    for row in db.run(sql.gallery.CROPS_OF_PHOTOS, ids=listed(photo_ids)):
        with suppress(Damaged):
            found[row["id"]] = crops.checked(row)
    return found
