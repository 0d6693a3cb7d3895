"""Large galleries for timing, blended from the 1,000 faces of `lfw_gallery_1000`."""

from datetime import date, timedelta
from functools import cache

from analyst_app.recognition.registry import stored_encoders
from analyst_app.storage.audit import fingerprint
from analyst_app.storage.gallery import Gallery, Marked
from analyst_app.storage.model_file import shipped_model
from analyst_app.workflows.gallery.templates import update_templates
from analyst_app.workflows.loaded_models import load_models
from tests.benchmarks.measuring import loaded
from tests.support import crowd
from tests.support.blends import blended_marks

_A_TRANSACTION = 10_000


@cache
def _originals(encoders):
    marks = [Marked.of(each.face, each.landmarks, "list") for each in loaded("lfw_gallery_1000")]
    Marked.encode(marks, encoders)
    return marks


def _details(number):
    born = date(1950, 1, 1) + timedelta(number * 7919 % 20_000)
    return {"Sex": ("male", "female")[number % 2], "Born": born.isoformat()}


def large_gallery(folder, faces):
    """Its folder, for the network in use. What an earlier run built is kept.

    Not if a kind of template has changed: made again from the crops, they would be no blends.
    """
    encoders = tuple(stored_encoders(load_models(shipped_model())))
    with Gallery.create(folder / f"gallery-{faces}-{fingerprint(encoders)[:8]}") as gallery:
        for start in range(gallery.state().faces, faces, _A_TRANSACTION):
            numbers = range(start, min(start + _A_TRANSACTION, faces))
            marks = blended_marks(_originals(encoders), numbers)
            with gallery.edit() as editor:
                for number, marked in zip(numbers, marks, strict=True):
                    editor.add_photo(
                        crowd.name_of(number), _details(number), crowd.origin_of(number), marked
                    )
        update_templates(gallery)
        return gallery.folder
