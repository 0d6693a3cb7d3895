"""Galleries of listed people with no faces, for testing who is who."""

import tempfile
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path

from PIL import Image

from analyst_app.base.progress import silent
from analyst_app.evidence.lists.listed_photo import ListedPhoto
from analyst_app.storage.gallery import Gallery, PendingEyes
from analyst_app.storage.gallery.integrity import problems_of
from tests.support import crowd


def row(number, name="Ann", person_id="", alone=False, **details):
    """What a source says about the photo of this number."""
    return number, name, details, {"person_id": person_id, "stands_alone": alone}


def enrol(gallery, *rows):
    """Gives how many photos were added."""
    with gallery.edit() as editor:
        return sum(
            editor.add_photo(name, details, crowd.origin_of(number), PendingEyes(""), **more)
            for number, name, details, more in rows
        )


@contextmanager
def holding(*rows):
    """A gallery of these rows, which must verify at the end."""
    with tempfile.TemporaryDirectory() as folder, Gallery.create(Path(folder)) as gallery:
        enrol(gallery, *rows)
        yield gallery
        assert problems_of(gallery.database, silent) == []


def photos(gallery):
    return [photo for page in gallery.pages() for photo in page]


def grouping(gallery, by="person_id"):
    """The numbers of each person's photos."""
    groups = defaultdict(list)
    for photo in photos(gallery):
        groups[getattr(photo, by)].append(int(photo.origin.name.split("-")[1]))
    return sorted(map(sorted, groups.values()))


def waiting_photo(folder):
    """An entry with no face to find, which goes to the review queue."""
    Image.new("RGB", (200, 200), "grey").save(folder / "blank.png")
    return ListedPhoto(folder / "blank.png", "Nobody")
