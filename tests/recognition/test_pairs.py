import pytest

from analyst_app.faces.face import Face
from analyst_app.recognition.memory_gallery import MemoryGallery
from analyst_app.recognition.pairs import among_strangers
from analyst_app.recognition.probe import Sample
from analyst_app.recognition.protocols import Settings
from analyst_app.recognition.ranking import Ranker
from analyst_app.workflows.loaded_models import load_models
from tests.support import drawn


def face(person, photo=0):
    return Face.cut(*drawn.draw(person, photo))


@pytest.fixture(scope="module")
def reference():
    return Ranker(load_models(), MemoryGallery([*map(face, range(32))], [*range(32)]))


def test_a_stranger_is_ordinary_and_the_person_is_rare_even_if_enrolled(reference):
    probe = Sample(face(3, 1), reference.models)
    same, other = (among_strangers(probe, face(person, 2), reference) for person in (3, 40))
    assert (same.strangers, same.higher, other.strangers) == (31, 0, 32)
    assert 0.1 / 32 <= same.chance < 0.02 and other.chance > 0.05
    searched = reference.rank([probe], ["fused"], Settings()).by_chance
    assert same.chance <= searched.chances[3]


def test_too_few_other_people_give_a_reason_and_no_figure(reference):
    found = among_strangers(Sample(face(3, 1), reference.models), face(3), reference, {0, 1, 2})
    assert (found.chance, "too small" in found.why_no_figure) == (None, True)
