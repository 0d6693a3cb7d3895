"""A gallery's statements. An insert or an update sets the columns that it is run with."""

from functools import cache
from typing import Any

from sqlalchemy import (
    ClauseElement,
    ColumnElement,
    Text,
    bindparam,
    cast,
    func,
    or_,
    select,
    tuple_,
    union,
)

from analyst_app.storage.sql.dialects import among
from analyst_app.storage.sql.tables import (
    changes,
    crops,
    dismissals,
    gallery,
    people,
    photos,
    probes,
    records,
    template_blocks,
)

_person, _record, _photo = people.c, records.c, photos.c


def _given(column: ColumnElement[Any]) -> ColumnElement[bool]:
    """Equal to the value that is passed under the column's own name."""
    return column == bindparam(column.name)


def _joined(numbers: ColumnElement[Any]) -> ColumnElement[str]:
    return func.aggregate_strings(cast(numbers, Text), ",")


# Any row that has an id, by its kind.
_KINDS = {"person": people, "record": records, "photo": photos, "probe": probes, "change": changes}
EVERY = {kind: table.select().order_by(table.c.id) for kind, table in _KINDS.items()}
ROW = {kind: table.select().where(_given(table.c.id)) for kind, table in _KINDS.items()}
INSERT = {kind: table.insert().returning(table.c.id) for kind, table in _KINDS.items()}
UPDATE = {kind: t.update().where(t.c.id == bindparam("row")) for kind, t in _KINDS.items()}
DELETE = {kind: table.delete().where(_given(table.c.id)) for kind, table in _KINDS.items()}

# The gallery as a whole.
BEGIN, STATE, SET_STATE = gallery.insert(), gallery.select(), gallery.update()
COUNTS = select(
    select(func.count()).select_from(people).scalar_subquery(),
    func.count(_photo.slot),
    func.count() - func.count(_photo.slot),
)

# People.
_in_order = select(_person.id).order_by(_person.sort_key, _person.id)
PEOPLE_PAGE = _in_order.limit(bindparam("count")).offset(bindparam("start"))
POSITION = select(func.count()).where(
    tuple_(_person.sort_key, _person.id) < tuple_(bindparam("sort_key"), bindparam("id"))
)
PEOPLE_NAMED = select(_record.person).where(_given(_record.name_key)).distinct()
PERSON_WITH_UID = select(_person.id).where(_given(_person.uid))
PERSON_WITH_OFFICE_ID = select(_record.person).where(_given(_record.office_id)).limit(1)
_in_doubt = _person.doubt.is_not(None)
DOUBTED = _in_order.where(_in_doubt)
DOUBTS = select(func.count()).where(_in_doubt)


@cache
def people_matching(words: int, doubted: bool) -> ClauseElement:
    """Their ids in one text, in order of name, for the LIKE patterns `word0`, `word1` and so on."""
    patterns = (_record.words.like(bindparam(f"word{n}"), escape="/") for n in range(words))
    having = (_person.id.in_(select(_record.person).where(each)) for each in patterns)
    ids = (DOUBTED if doubted else _in_order).where(*having).subquery()
    return select(_joined(ids.c.id))


# Records.
RECORDS_OF = records.select().where(_given(_record.person)).order_by(_record.id)
_with_person = (
    select(records, _person.uid, _person.identifier, _person.names, _person.doubt)
    .where(_person.id == _record.person)
    .order_by(_record.person, _record.id)
)
PERSON = _with_person.where(_given(_record.person))
PEOPLE = _with_person.where(among(_record.person, "ids"))
_other = records.alias("other").c
_bearers = select(_other.person).where(_other.name_key == _record.name_key).correlate(records)
_first_bearers = _bearers.distinct().limit(bindparam("count")).subquery()
SAME_NAME = select(
    _record.person, _record.name_key, select(_joined(_first_bearers.c.person)).scalar_subquery()
).where(among(_record.person, "ids"))
WITH_OFFICE_ID = records.select().where(_given(_record.office_id))
FIRST_RECORD = select(func.min(_record.id)).where(_given(_record.person))
SAME_RECORD = select(_record.id).where(_given(_record.person), _given(_record.content_key))
SETTLE = records.update().where(_record.person == bindparam("whose")).values(settled=True)
_named = select(_record.person, _record.settled, _record.born, _record.sex).where(
    ~_record.stands_alone
)
_settled_namesakes = select(_record.person).where(
    _given(_record.name_key), _record.settled, ~_record.stands_alone
)
NAMESAKES = union(
    _named.where(_given(_record.name_key)),
    _named.where(_record.settled, _record.person.in_(_settled_namesakes.correlate(None))),
)
UNSETTLED = records.select().where(
    _given(_record.name_key), ~_record.settled, ~_record.stands_alone
)
UNSETTLED_ALIKE = UNSETTLED.where(_given(_record.born), _given(_record.sex)).order_by(
    _record.person, _record.id
)

# Photos.
_described = select(
    photos,
    *(_record.name, _record.details, _record.office_id, _record.settled, _record.stands_alone),
    *(_record.source, _person.uid, _person.identifier, _person.names),
).select_from(
    photos.join(records, _record.id == _photo.record).join(people, _person.id == _record.person)
)
PHOTO = _described.where(_given(_photo.id))
PHOTOS = _described.where(among(_photo.id, "ids"))
PHOTOS_OF = _described.where(_given(_record.person)).order_by(_photo.id)
PHOTOS_OF_FILE = _described.where(_given(_photo.sha256)).order_by(_photo.id)
PHOTOS_PAGE = (
    _described.where(_photo.id > bindparam("after")).order_by(_photo.id).limit(bindparam("count"))
)
_with_face = select(_photo.sha256).where(_photo.slot.is_not(None))
SHARED_FILES = (
    _with_face.where(
        _photo.sha256.in_(_with_face.where(_photo.slot >= bindparam("start")).correlate(None))
    )
    .group_by(_photo.sha256)
    .having(func.min(_photo.person) < func.max(_photo.person))
    .order_by(func.min(_photo.id))
)
PHOTO_COUNTS = (
    select(
        _record.person,
        func.count(_photo.slot).label("faces"),
        func.count(_photo.id) - func.count(_photo.slot),
        func.min(_photo.id).filter(_photo.slot.is_not(None)).label("first"),
    )
    .select_from(records.outerjoin(photos, _photo.record == _record.id))
    .where(among(_record.person, "ids"))
    .group_by(_record.person)
)
NAMES_OF_PEOPLE = select(_person.id, _person.names).where(among(_person.id, "ids"))
NAMES_ON_PHOTOS = select(_photo.id, _record.name).where(
    _record.id == _photo.record, among(_photo.id, "ids")
)
PHOTOS_IN_RECORD = select(_photo.id).where(_given(_photo.record))
REFILED = select(
    _photo.id, _photo.enrolled_as, _photo.listed_as, _record.name, _record.content_key
).where(
    _record.id == _photo.record,
    or_(_photo.enrolled_as != _record.name, _photo.listed_as != _record.content_key),
)
FOLLOW_RECORD = photos.update().where(_photo.record == bindparam("moved"))
WAITING = select(_photo.id).where(_photo.slot.is_(None)).order_by(_photo.id)
MISFILED = (
    select(_photo.id)
    .select_from(
        photos.outerjoin(records, _record.id == _photo.record).outerjoin(
            people, _person.id == _record.person
        )
    )
    .where(_photo.person.is_distinct_from(_person.id))
)

# Faces, by slot.
_in_slots = (_photo.slot >= bindparam("start"), _photo.slot < bindparam("stop"))
SLOTS = select(func.coalesce(func.max(_photo.slot) + 1, 0))
OCCUPIED = select(_photo.slot).where(*_in_slots)
OWNERS = select(_photo.id, _photo.person).where(among(_photo.id, "ids"), _photo.slot.is_not(None))
_occupant = (_photo.slot, _photo.person, _photo.id, _photo.face_key)
OCCUPANTS = select(*map(_joined, _occupant)).where(*_in_slots)
CROPS = (
    select(_photo.id, _photo.geometry, _photo.crop_sha256, _photo.face_key, crops.c.image)
    .select_from(photos.outerjoin(crops, crops.c.slot == _photo.slot))
    .where(_photo.slot.is_not(None))
)
CROPS_IN_SLOTS = CROPS.add_columns(_photo.slot).where(among(_photo.slot, "slots"))
CROP_OF_PHOTO = CROPS.where(_given(_photo.id))
CROPS_OF_PHOTOS = CROPS.where(among(_photo.id, "ids"))
_new_slot = select(func.coalesce(func.max(crops.c.slot) + 1, 0)).correlate(None).scalar_subquery()
ADD_CROP = crops.insert().values(slot=_new_slot).returning(crops.c.slot)

# The checksums of template files.
_block = template_blocks.c
BLOCKS = select(_block.block, _block.width, _block.filled, _block.crc32).where(_given(_block.file))
BLOCK = BLOCKS.where(_given(_block.block))
ADD_BLOCK = template_blocks.insert()
FORGET_BLOCKS = template_blocks.delete().where(_given(_block.file))
FORGET_BLOCK = FORGET_BLOCKS.where(_given(_block.block))

# Probes, undo and dismissals.
PROBE_OF_FILE = probes.select().where(_given(probes.c.sha256))
CHANGES = select(changes.c.id, changes.c.action, changes.c.people).order_by(changes.c.id.desc())
LATEST_CHANGES = CHANGES.limit(bindparam("count"))
_about = or_(_given(dismissals.c.person), dismissals.c.other == bindparam("person"))
DISMISSALS, DISMISS = dismissals.select(), dismissals.insert()
DISMISSALS_OF = DISMISSALS.where(_about)
FORGET_DISMISSALS = dismissals.delete().where(_about)
FORGET_DISMISSAL = dismissals.delete().where(*map(_given, dismissals.primary_key))
PHOTO_ID_SUM = select(func.sum(_photo.id)).where(
    _photo.record == _record.id, _given(_record.person)
)
