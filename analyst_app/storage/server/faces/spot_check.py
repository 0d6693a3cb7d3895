"""Whether a server's templates are those of its faces. Whoever first stores one may lie."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from analyst_app.base.arrays import Array
from analyst_app.base.parallel import map_batches
from analyst_app.base.progress import Progress
from analyst_app.recognition.protocols import Encoder
from analyst_app.storage.connection import Transactions
from analyst_app.storage.gallery import crops, searches
from analyst_app.storage.gallery.templates.protocol import key_of

_AT_RANDOM = 500
_SEARCHES, _LEADERS = 100, 3
"""A template that was swapped to some purpose has put its face near the top of a list."""
_TOLERANCE = 0.05
"""Of a template's length, since processors round differently."""
_CHOSEN = """
(SELECT slot, id FROM photos WHERE slot IS NOT NULL ORDER BY random() LIMIT %s)
UNION SELECT slot, id FROM photos WHERE slot IS NOT NULL AND id = ANY(%s::bigint[]) ORDER BY id"""
_STORED = """
SELECT encoder, slot, template_bytes(template), stored_by FROM templates
WHERE encoder = ANY(%s::text[]) AND slot = ANY(%s::int[])"""
_STRAYS = """
SELECT count(*) FROM templates WHERE NOT EXISTS (SELECT FROM photos WHERE slot = templates.slot)"""
_CURE = "Have the gallery's owner delete the templates, as the manual's page on servers says."

Stored = dict[tuple[str, int], tuple[Array, str]]
"""By encoder and slot, each template and who stored it."""


def false_templates(
    database: Transactions, encoders: Sequence[Encoder], progress: Progress
) -> Iterator[str]:
    """It makes a sample of them again. One that is missing is no fault: a search makes it."""
    with database.read() as db:
        (strays,) = db.execute(_STRAYS).fetchone()
        leaders = searches.latest_leaders(db, _SEARCHES, _LEADERS)
        photos = dict(db.execute(_CHOSEN, [_AT_RANDOM, leaders]).fetchall())
        rows = db.execute(_STORED, [list(map(key_of, encoders)), list(photos)])
        stored = {
            (row[0], row[1]): (np.frombuffer(row[2], ">f4", offset=4), row[3]) for row in rows
        }
        chosen = list(crops.read(db, list({slot for _, slot in stored})).items())
    if strays:  # Each could make up the count for one that was deleted.
        yield f"The server holds templates that belong to no face ({strays:,}). {_CURE}"
    check = partial(_unlike, encoders, stored)
    batches = map_batches(check, chosen, "Checking templates", progress)
    for photo, user in sorted({(photos[slot], user) for each in batches for slot, user in each}):
        yield f"A template of photo {photo} is not that of its face. {user} stored it. {_CURE}"


def _unlike(
    encoders: Sequence[Encoder], stored: Stored, batch: Sequence[tuple[int, crops.Crop]]
) -> list[tuple[int, str]]:
    faces = [crop.face() for _, crop in batch]
    return [
        (slot, found[1])
        for encoder in encoders
        for (slot, _), true in zip(batch, encoder.encode(faces), strict=True)
        if (found := stored.get((key_of(encoder), slot))) and not _alike(true, found[0])
    ]


def _alike(true: Array, found: Array) -> bool:
    return found.shape == true.shape and bool(
        np.linalg.norm(found - true) <= _TOLERANCE * np.linalg.norm(true)
    )
