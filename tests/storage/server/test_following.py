"""The search after a colleague's change, which reuses what that change has left as it was."""

import gc
import weakref

import numpy as np
import pytest

from analyst_app.recognition.people import People
from analyst_app.storage.gallery import Marked, PendingEyes
from analyst_app.workflows.gallery.curate import remove_people
from analyst_app.workflows.gallery.people import merge_people
from analyst_app.workflows.gallery.templates import default_encoders
from analyst_app.workflows.search.searcher import Searcher
from tests.support import crowd, narrowed
from tests.support.narrowed import listed, query_for

pytestmark = pytest.mark.in_folder


@pytest.fixture(autouse=True)
def _small_samples(monkeypatch):
    narrowed.use_small_samples(monkeypatch.setattr)


@pytest.fixture(scope="module")
def original(server):
    return narrowed.fill(server.database())[0]


@pytest.fixture
def address(server, original):
    return server.database(original.name)


def book(gallery, name, sampled):
    """A man whose face has about the lowest key of all, or about the highest."""
    marks = (Marked.of(crowd.speck(n), crowd.EYES, "list") for n in range(1000))
    marked = (min if sampled else max)(marks, key=lambda it: it.crop.columns()["face_key"])
    Marked.encode([marked], default_encoders(gallery))
    with gallery.edit() as editor:
        editor.add_photo(name, {"Sex": "male"}, crowd.origin_of(name), marked)


@pytest.mark.parametrize("sampled", [False, True])
def test_only_a_booking_that_enters_the_sample_has_it_learned_again(address, opened, sampled):
    searcher, query = Searcher(opened(address)), query_for(4, (13,), ["Sex=male"])
    before, learned = searcher.search(query), searcher.ranker().preparer.learned
    book(opened(address), "Newcomer", sampled)
    after, afresh = searcher.search(query), Searcher(opened(address)).search(query)
    assert (searcher.ranker().preparer.learned is not learned) == sampled
    assert after.people_searched == before.people_searched + 1
    assert (listed(after), after.provenance) == (listed(afresh), afresh.provenance)
    assert [it.scores for it in after.candidates] == [it.scores for it in afresh.candidates]
    assert after.chances == afresh.chances


def test_nothing_that_was_kept_through_a_booking_outlives_an_erasure(address, opened):
    searcher, colleague = Searcher(opened(address)), opened(address)
    searcher.search(query_for(8))
    book(colleague, "Newcomer", False)
    candidates = searcher.search(query_for(8)).candidates
    sampled = searcher.gallery.searchable().people
    erased = next(each for each in candidates if each.person_id not in sampled)
    person, face = erased.person_id, weakref.ref(erased.face)
    del candidates, erased
    assert face() is not None
    remove_people(colleague, [person])
    searcher.ranker()
    gc.collect()
    assert face() is None


def chosen_from(whole, among=None):
    """How many are searched, and the ids of their sample, as in a folder."""
    people = People.of(whole.people, whole.keys)
    people = people if among is None else people.only(among)
    return people.count, people.sample.ids.tolist()


def chosen_by(excerpt, among=None):
    searched = excerpt.searched(among)
    return searched.count, np.unique(searched.sample.people).tolist()


def test_the_servers_sample_follows_every_kind_of_change(server, address, opened):
    gallery = opened(address)
    a, b, c, d, e = [each for each in chosen_by(gallery.searchable())[1] if each < 700][:5]
    merge_people(gallery, a, [b, c])
    remove_people(gallery, [d])
    with gallery.edit() as editor:
        editor.people.split([c])
        editor.place(e, Marked.of(crowd.speck(1), crowd.EYES, "list"))
        editor.add_photo("Waiting", {}, crowd.origin_of(-2), PendingEyes(""))
    book(gallery, "Newcomer", True)
    for among in (None, np.arange(1, 2000, 3)):
        assert chosen_by(gallery.searchable(), among) == chosen_from(gallery.snapshot(), among)
    true = "SELECT person, count(*), min(face_key) FROM photos WHERE slot >= 0 GROUP BY 1"
    kept, counted = (set(server.sql(each, address.name)) for each in ("TABLE sampling", true))
    assert kept == counted


def test_bookings_during_a_search_stay_out_of_its_sample(address, opened):
    gallery, colleague = opened(address), opened(address)
    excerpt, expected = gallery.searchable(), chosen_from(gallery.snapshot())
    book(colleague, "Newcomer", True)
    for person in [each for each in expected[1] if each < 700][:9]:  # It doubles their keys.
        with colleague.edit() as editor:
            marked = Marked.of(crowd.speck(person), crowd.EYES, "list")
            editor.add_photo(crowd.name_of(person - 1), {}, crowd.origin_of(-person), marked)
    assert chosen_by(excerpt) == expected != chosen_by(gallery.searchable())
