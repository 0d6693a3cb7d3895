"""Large galleries for timing. They say nothing about accuracy.

The crops are the 1,000 of `lfw_gallery_1000`, over and over under new names. Each copy's templates
are the real ones plus noise, so that no two searches have the same shortlist.
"""

from dataclasses import replace
from datetime import date, timedelta
from functools import cache

import numpy as np

from analyst_app.base.arrays import unit
from analyst_app.storage.gallery import Gallery, Marked
from analyst_app.storage.networks import active_embedding
from analyst_app.workflows.gallery.templates import default_encoders, update_templates
from tests.benchmarks.measuring import loaded
from tests.support import crowd

_A_TRANSACTION = 10_000


@cache
def _originals(encoders):
    marks = [Marked.of(each.face, each.landmarks, "list") for each in loaded("lfw_gallery_1000")]
    Marked.encode(marks, encoders)
    return marks, {each: np.stack([mark.templates[each] for mark in marks]) for each in encoders}


def _varied(templates, numbers):
    real = templates[np.array(numbers) % len(templates)]
    noise = unit(np.random.default_rng(numbers[0]).standard_normal(real.shape, np.float32))
    return unit(unit(real) + 0.5 * noise) * np.linalg.norm(real, axis=1, keepdims=True)


def _details(number):
    born = date(1950, 1, 1) + timedelta(number * 7919 % 20_000)
    return {"Sex": ("male", "female")[number % 2], "Born": born.isoformat()}


def large_gallery(folder, faces):
    """Its folder, for the network in use. What an earlier run built is kept."""
    with Gallery.create(folder / f"gallery-{faces}-{active_embedding().name}") as gallery:
        encoders = tuple(default_encoders(gallery))
        for start in range(gallery.state().faces, faces, _A_TRANSACTION):
            marks, real = _originals(encoders)
            numbers = range(start, min(start + _A_TRANSACTION, faces))
            made = {encoder: _varied(real[encoder], numbers) for encoder in encoders}
            with gallery.edit() as editor:
                for row, number in enumerate(numbers):
                    templates = {encoder: made[encoder][row] for encoder in encoders}
                    marked = replace(marks[number % len(marks)], templates=templates)
                    editor.add_photo(
                        crowd.name_of(number), _details(number), crowd.origin_of(number), marked
                    )
        update_templates(gallery)
        return gallery.folder
