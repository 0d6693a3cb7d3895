"""Sketches, worked out by pgvector where the templates lie.

Every scan is exact. An approximate index would miss the neighbours of bad footage, which is far
from every gallery face, and might not give the same list twice.
"""

from typing import Any

import numpy as np

from analyst_app.base.arrays import Array, Rows
from analyst_app.recognition.sketch import Sketch
from analyst_app.storage.gallery.templates.protocol import key_of
from analyst_app.storage.server.faces.reader import ServerReader

_PRODUCT, _SQUARED = "product(template, %(direction)s)", "product(squared(template), %(length)s)"
_COSINE = f"{_PRODUCT} / sqrt({_SQUARED} + 1e-12)"
_DISTANCE = f"-sqrt(abs({_SQUARED} - 2 * {_PRODUCT} + %(own_length)s))"
_SCORED = "string_agg(int4send(slot) || float4send(({score})::real), '')"
_SCAN = f"""
SELECT count(*), {_SCORED} FILTER (WHERE {{score}} >= %(floor)s) FROM templates
WHERE encoder = %(encoder)s AND slot < %(end)s"""
_SCORES = f"""
SELECT {_SCORED} FROM templates WHERE encoder = %(encoder)s AND slot = ANY(%(slots)b::int[])"""
_RECORD = np.dtype([("slot", ">i4"), ("score", ">f4")])


def scan(reader: ServerReader, sketch: Sketch, floor: float) -> tuple[Rows, Array]:
    """The slots, rising, that score at least `floor`, and their scores."""
    seen, found = _ask(reader, _SCAN, sketch, floor=floor)
    # Somebody whose template has been deleted must not just drop out of the search.
    if seen + len(reader.unstored(sketch.encoder)) < reader.state.faces:
        reader.reload(sketch.encoder)
        _, found = _ask(reader, _SCAN, sketch, floor=floor)
    slots, scores = _parsed(found)
    own = reader.unstored(sketch.encoder)
    slots, first = np.unique(np.append(slots, own), return_index=True)
    scores = np.append(scores, _scored_here(reader, sketch, own))[first]
    return slots[scores >= floor], scores[scores >= floor]


def scores_of(reader: ServerReader, sketch: Sketch, slots: Rows) -> Array:
    found, scores = _parsed(*_ask(reader, _SCORES, sketch, slots=slots.tolist()))
    others = np.setdiff1d(slots, found)
    found, scores = (
        np.append(found, others),
        np.append(scores, _scored_here(reader, sketch, others)),
    )
    order = np.argsort(found)
    return scores[order[np.searchsorted(found, slots, sorter=order)]]


def _scored_here(reader: ServerReader, sketch: Sketch, slots: Rows) -> Array:
    return sketch.scores(reader.stored(sketch.encoder, slots)) if len(slots) else np.zeros(0)


def _ask(reader: ServerReader, query: str, sketch: Sketch, **values: Any) -> Any:
    score = _PRODUCT
    if sketch.length is not None:
        score = _COSINE if sketch.own_length is None else _DISTANCE
        values |= {"length": str(sketch.length.tolist()), "own_length": sketch.own_length}
    values |= {"encoder": key_of(sketch.encoder), "direction": str(sketch.direction.tolist())}
    return reader.ask(query.format(score=score), None, **values)


def _parsed(content: bytes | None) -> tuple[Rows, Array]:
    records = np.frombuffer(content or b"", _RECORD)
    return records["slot"].astype(np.intp), records["score"].astype(np.float64)
