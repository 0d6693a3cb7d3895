"""Real faces without ../shared: the demo's ORL photos, with points from the built-in locator."""

from functools import cache

import pytest

from analyst_app.base.errors import Refusal
from analyst_app.evidence.lists.face_list import write_face_list
from analyst_app.evidence.lists.listed_photo import ListedPhoto
from analyst_app.evidence.reading import read_picture
from analyst_app.faces.detection.cascade import Cascade
from analyst_app.storage.gallery import Gallery
from analyst_app.workflows.demo import sample_photos
from analyst_app.workflows.locate import Locator, cut_face, shipped_refiner
from analyst_app.workflows.search.query import ProbeView
from tests.support.drawn import fill


@cache
def _people():
    """Those with all ten photos, so that any photo number below ten exists."""
    try:
        return [(name, photos) for name, photos in sample_photos().items() if len(photos) == 10]
    except Refusal as error:
        pytest.fail(str(error))


@cache
def sample_entry(person, photo=0):
    """Person 0 to 12, photo 0 to 9. Its `landmarks` are None where no face is found."""
    name, photos = _people()[person]
    locator = Locator(Cascade(), shipped_refiner())
    found, _ = locator.find_subject(read_picture(photos[photo]).pixels)
    return ListedPhoto(photos[photo], name, found and found.landmarks)


def sample_entries(people=6, photos=(0,)):
    """`people` is a count or some person numbers. Photos with no face found are left out."""
    people = range(people) if isinstance(people, int) else people
    entries = (sample_entry(person, photo) for person in people for photo in photos)
    return [entry for entry in entries if entry.landmarks]


def sample_view(person, photo=1):
    entry = sample_entry(person, photo)
    return ProbeView(entry.read(), entry.landmarks)


def sample_face(person, photo=0):
    view = sample_view(person, photo)
    return cut_face(view.picture.pixels, view.landmarks)


def sample_list(path, people=6, photos=(0,)):
    write_face_list(path, sample_entries(people, photos))
    return path


def sample_gallery(folder, people=6, photos=(0,)):
    """An open gallery in folder/gallery."""
    return fill(Gallery.create(folder / "gallery"), sample_entries(people, photos))
