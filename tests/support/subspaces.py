"""A small generic model and galleries of drawn faces, made once for all the method tests."""

from functools import cache

from analyst_app.base.progress import silent
from analyst_app.recognition import registry
from analyst_app.recognition.memory_gallery import MemoryGallery
from analyst_app.recognition.models import GenericModel, Models
from tests.support.drawn import drawn_face, subject

PAPER_METHODS = tuple(
    name for name in registry.METHODS if name not in ("fused", "embedding", "gabor-subspace")
)
GENERIC_PEOPLE = range(100, 120)

face = cache(drawn_face)


def photos_of(people, photos):
    """(faces, subjects), person by person."""
    pairs = [(person, photo) for person in people for photo in photos]
    return [face(*pair) for pair in pairs], [subject(person) for person, _ in pairs]


def gallery_of(people=range(6), photos=(0,)):
    return MemoryGallery(*photos_of(people, photos))


@cache
def small_models():
    parts = registry.components_for(PAPER_METHODS)
    return Models(GenericModel.fit(*photos_of(GENERIC_PEOPLE, range(3)), parts, "drawn", silent))
