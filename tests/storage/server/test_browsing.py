from contextlib import closing

import pytest

from analyst_app.storage.gallery import Condition, Gallery
from analyst_app.workflows.gallery.people import tell_apart
from tests.support import crowd
from tests.support.link import Link
from tests.support.people import enrol, row


@pytest.fixture
def gallery(address):
    """Five with a face, two called Ann, and fourteen called Bo."""
    with Gallery.open(address) as gallery:
        enrol(gallery, row(10, "Ann", "A", Town="York"), row(11, "Ann", "B", Town="Hull"))
        enrol(gallery, *(row(20 + n, "Bo", f"B{n}", Town=f"T{n}") for n in range(14)))
        yield gallery


def test_many_people_cost_no_more_round_trips_than_one(gallery):
    def cost(ids):
        before = link.round_trips
        found = far.summaries(ids), far.names("person", ids), far.names("photo", ids)
        return link.round_trips - before, *found

    with closing(Link(gallery.location)) as link, Gallery.open(link.address) as far:
        (few, *_), (many, summaries, people, photos) = cost([1]), cost(range(1, 99))
    assert few == many
    assert people == photos == {n: gallery.person(n).subject for n in range(1, 22)}
    assert [each.person for _, each in sorted(summaries.items())] == [*map(gallery.person, people)]
    assert [tell_apart(summaries[n]) for n in (1, 6, 7, 8)] == ["", "York", "Hull", "B0"]
    assert [(summaries[n].faces, summaries[n].waiting) for n in (2, 6)] == [(1, 0), (0, 1)]
    assert (summaries[2].crop.face().pixels == crowd.speck(1).pixels).all()


def test_matches_come_in_order_of_name(gallery):
    towns = [Condition.parse("town=hull|t3")]
    assert gallery.matching().tolist() == gallery.people(0, 99)
    assert gallery.matching("", towns).tolist() == [7, 11, 1, 2, 3, 4, 5]
    assert gallery.matching(doubted=True).tolist() == [] and gallery.count_doubted() == 0
