"""The window sets aside whatever survives a collection, so nothing large may need one."""

import gc
import weakref

import pytest

from tests.support import crowd


@pytest.fixture(autouse=True)
def _no_collector():
    gc.disable()
    yield
    gc.enable()


def test_a_search_is_freed_once_the_next_is_shown(searched, settle):
    search, rankings = searched.search, []
    searcher = searched.gallery.searcher
    rank = searcher.rank

    def watched(*arguments, **options):
        ranked = rank(*arguments, **options)
        rankings.append(weakref.ref(ranked.ranking))
        return ranked

    searcher.rank = watched
    for top in (3, 2):
        search.set_options(top=top)
        settle()
    assert len(rankings) == 2 and rankings[0]() is None


def test_an_earlier_state_of_the_gallery_is_freed_by_the_next_search(searched, settle):
    gallery = searched.gallery.current
    reader = weakref.ref(gallery.searchable().reader)
    people = weakref.ref(searched.gallery.searcher.ranker().people)
    crowd.add(gallery, [7])
    searched.search.set_options(top=2)
    settle()
    assert (reader(), people()) == (None, None)
