from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import silent
from analyst_app.storage.gallery import Gallery
from analyst_app.storage.gallery.integrity import problems_of
from analyst_app.storage.gallery.people.booking import Booking
from analyst_app.workflows.gallery import people
from analyst_app.workflows.gallery.curate import remove_people
from tests.support import crowd
from tests.support.people import enrol, grouping, holding, photos, row


@pytest.mark.parametrize(
    ("one", "other", "count"),
    [
        ({"born": "1961-02-03"}, {"born": "1994-11-30"}, 2),
        ({"born": "1961-02-03"}, {"DOB": "3 Feb 1961"}, 1),
        ({"Date of birth": "19610203"}, {"born": "03.02.61"}, 1),
        ({"born": "1961-02-03 00:00:00"}, {"born": "1961"}, 1),
        ({"born": "02/03/1961"}, {"born": "03/02/1961"}, 2),
        ({"born": "31/31/1961"}, {"born": "1994-11-30"}, 2),
        ({"born": "00000000"}, {"born": "1994-11-30"}, 1),
        ({"born": "01/01/1900"}, {"born": "1994-11-30"}, 1),
        ({"Sex": "M"}, {"gender": "Male"}, 1),
        ({"Sex": "male"}, {"Sex": "female"}, 2),
        ({"Sex": "U"}, {"Sex": "F"}, 1),
        ({"Place of birth": "Leeds"}, {"Place of birth": "York"}, 1),
        ({"name": "Ann  Lee"}, {"name": "\u200eAnn\u00a0Le\u00ade"}, 1),
        ({"name": "王 小明"}, {"name": "王小明"}, 1),
        ({"name": "ANN ALI"}, {"name": "ANNA LI"}, 2),
        ({"person_id": "1"}, {"person_id": "01"}, 2),
        ({"person_id": "1", "sex": "F"}, {"person_id": "1", "name": "Bo", "sex": "M"}, 1),
        ({"alone": True}, {"alone": True}, 2),
        ({"alone": True}, {}, 2),
    ],
)
def test_who_is_one_person(one, other, count):
    with holding(row(0, **one), row(1, **other)) as gallery:
        assert gallery.state().people == len(grouping(gallery)) == count


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([row(0, born="1961"), row(1, born="1994"), row(2)], [[0], [1], [2]]),
        ([row(0, born="1961", sex="F"), row(1, sex="M"), row(2, sex="f")], [[0, 2], [1]]),
        ([row(0, person_id="P"), row(1, person_id="Q"), row(2)], [[0], [1], [2]]),
        ([row(0, "Bo", "P"), row(1, person_id="P"), row(2)], [[0, 1, 2]]),
        ([row(0, person_id="P"), row(1, born="1961"), row(2, born="1994")], [[0], [1], [2]]),
    ],
)
def test_a_row_that_could_be_either_namesake_is_neither_in_any_order(rows, expected):
    for order in permutations(rows):
        with holding(*order) as gallery:
            assert grouping(gallery) == expected


listed = st.fixed_dictionaries(
    {
        "name": st.sampled_from(["Ann", "Ann", "Ann", "Bo"]),
        "person_id": st.sampled_from(["", "", "", "P", "Q"]),
        "born": st.sampled_from(["", "1961", "1961-02-03", "02/03/1961", "1994-11-30"]),
        "sex": st.sampled_from(["", "", "M", "F"]),
        "booking": st.sampled_from(["", "7"]),
    }
)
lists = st.lists(listed, min_size=2, max_size=7).map(
    lambda said: [row(number, **each) for number, each in enumerate(said)]
)


@given(lists.flatmap(lambda rows: st.tuples(st.just(rows), st.permutations(rows))))
def test_the_order_of_rows_never_matters(orders):
    with holding(*orders[0]) as one, holding(*orders[1]) as other:
        assert grouping(one) == grouping(other)
        assert grouping(one, "record_id") == grouping(other, "record_id")


def test_a_persons_id_stays_with_their_first_record():
    with holding(row(0), row(1, born="1961")) as gallery:
        first = gallery.photo(1)
        enrol(gallery, row(2, born="1994"))
        assert gallery.photos_of(first.person_id, waiting=True) == [first]


def test_a_later_list_completes_a_record_and_another_booking_gets_its_own():
    with holding(row(0), row(1)) as gallery:
        assert enrol(gallery, row(0, person_id="P", booking="1")) == 0
        assert enrol(gallery, row(0, person_id="P", booking="2")) == 1
        assert [(p.identifier, p.person_id, p.details) for p in photos(gallery)] == [
            ("P", 1, {"booking": "1"}),
            ("P", 1, {}),
            ("P", 1, {"booking": "2"}),
        ]


def everything(gallery):
    return photos(gallery), list(map(gallery.person, gallery.people(0, 99))), gallery.dismissed()


def change(gallery, kind, first, second):
    one, other = (photos(gallery)[at % gallery.state().waiting] for at in (first, second))
    match kind:
        case "merge":
            people.merge_people(gallery, one.person_id, [other.person_id])
        case "split":
            people.split_person(gallery, [one.id])
        case "move":
            people.move_photo(gallery, one.id, other.record_id)
        case "edit":
            people.edit_record(gallery, one.record_id, "Cy", {"note": str(second)})
        case "apart":
            people.keep_apart(gallery, one.person_id, other.person_id)
        case "together":
            people.keep_together(gallery, one.person_id)


kinds = st.sampled_from(["merge", "merge", "split", "split", "move", "edit", "apart", "together"])


@settings(max_examples=40)
@given(lists, st.lists(st.tuples(kinds, st.integers(0, 6), st.integers(0, 6)), max_size=6))
def test_any_changes_survive_the_same_source_again_and_can_be_undone_later(rows, steps):
    with holding(*rows) as gallery:
        states = [everything(gallery)]
        for step in steps:
            try:
                change(gallery, *step)
            except Refusal:
                assert everything(gallery) == states[-1]
            if len(gallery.changes()) == len(states):
                states.append(everything(gallery))
        assert (enrol(gallery, *rows), everything(gallery)) == (0, states.pop())
        assert problems_of(gallery.database, silent) == []
        exported = [
            row(int(p.origin.name.split("-")[1]), p.subject, p.identifier, **p.details)
            for p in photos(gallery)
        ]
        with holding(*exported) as copy:
            assert grouping(copy) == grouping(gallery)
        with Gallery.open(gallery.folder) as restarted:
            while states:
                people.undo(restarted)
                assert everything(restarted) == states.pop()
            with pytest.raises(Refusal, match="nothing to undo"):
                people.undo(restarted)


def test_merged_people_keep_their_records_and_later_rows_follow_an_undo():
    with holding(row(0, "Ann", "P", note="a"), row(1, "Bo", "Q", note="b")) as gallery:
        people.merge_people(gallery, 2, [1])
        person = gallery.person_with_id("P")
        assert (person.identifier, person.subject, person.other_names) == ("Q", "Bo", ("Ann",))
        shown = gallery.photo(1)
        assert (shown.subject, shown.details, shown.other_names) == ("Ann", {"note": "a"}, ("Bo",))
        enrol(gallery, row(2, "Cy", "P"), row(3, "Ann", note="c"))
        assert grouping(gallery) == [[0, 1, 2, 3]]
        assert people.undo(gallery).action == "merge people"
        assert grouping(gallery) == [[0, 2, 3], [1]]


def test_changes_to_one_person_are_undone_newest_first():
    with holding(row(0, "Ann"), row(1, "Bo"), row(2, "Cy")) as gallery:
        people.merge_people(gallery, 1, [2])
        people.edit_record(gallery, 3, "Di", {})
        people.edit_record(gallery, 2, "Ed", {})
        _, unrelated, merge = gallery.changes()
        with pytest.raises(Refusal, match="later change"):
            people.undo(gallery, merge.id)
        people.undo(gallery, unrelated.id)
        assert [photo.subject for photo in photos(gallery)] == ["Ann", "Ed", "Cy"]


def test_undo_never_brings_back_or_keeps_what_was_erased():
    with holding(row(0, "Ann"), row(1, "Earlier-name"), row(2, "Cy")) as gallery:
        people.edit_record(gallery, 3, "Di", {})
        people.edit_record(gallery, 2, "Later-name", {})
        people.merge_people(gallery, 1, [2])
        with gallery.edit() as editor:
            editor.remove_photo(2)
        assert b"r-name" not in crowd.bytes_under(gallery.folder)
        assert [change.people for change in gallery.changes()] == [(3,)]


def test_a_dismissal_follows_a_merge_and_lapses_with_a_new_photo():
    with holding(row(0, "Ann"), row(1, "Bo"), row(2, "Cy")) as gallery:
        state = gallery.state()
        people.keep_apart(gallery, 3, 2)
        people.keep_together(gallery, 3)
        assert (gallery.dismissed(), gallery.state()) == ({(2, 3), (3, 3)}, state)
        people.merge_people(gallery, 1, [2])
        enrol(gallery, row(3, "Cy"))
        assert gallery.dismissed() == {(1, 3)}
        remove_people(gallery, [3])
        assert gallery.dismissed() == set()


def test_a_moved_photo_forgets_the_erased_person_whom_it_was_listed_as():
    listed = [row(number, "Zebedee", born="1961") for number in (0, 1)]
    with holding(*listed, row(2, "Bo")) as gallery:
        key = Booking.of("Zebedee", {"born": "1961"}).content_key
        with gallery.edit() as editor:
            editor.people.move_photo(2, 2)
        with gallery.edit() as editor:
            editor.remove_person(1)
        left = crowd.bytes_under(gallery.folder)
        assert b"Zebedee" not in left and key.encode() not in left


def test_undo_leaves_no_id_with_two_people():
    with holding(row(0), row(1, "Ann", "P-1"), row(2, "Bo")) as gallery:
        people.move_photo(gallery, 2, 3)
        enrol(gallery, row(3, "Annie", "P-1"))
        people.undo(gallery)
        assert grouping(gallery) == grouping(gallery, "identifier") == [[0, 1, 3], [2]]
