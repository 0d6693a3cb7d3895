from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analyst_app.storage import audit, sql
from analyst_app.storage.sqlite import connect

LENGTH = 6
places = st.integers(0, LENGTH - 1)


def logged(texts=("entry",) * LENGTH):
    db = connect(":memory:")
    db.create([sql.log.TABLE])
    for text in texts:
        audit.append(db, "note", {"text": text})
    return db


@given(st.lists(st.text(st.characters()), min_size=1, max_size=5))
def test_any_text_is_kept_and_verifies(texts):
    db = logged(texts)
    assert [event.data["text"] for event in audit.events(db)] == texts
    assert audit.verify(db) == []


@given(places, st.sampled_from(["time", "user", "action", "content", "previous", "hash"]))
def test_a_change_to_any_field_names_its_entry(place, field):
    db = logged()
    db.execute(f"UPDATE log SET {field} = 'other' WHERE number = ?", [place + 1])
    assert audit.verify(db)[0].startswith(f"Log entry {place + 1} ")


@given(places)
def test_a_missing_entry_is_named_even_after_more_are_added(place):
    db = logged()
    db.execute("DELETE FROM log WHERE number = ?", [place + 1])
    assert audit.verify(db) == [f"Log entry {place + 1} is missing."]
    audit.append(db, "note", {})
    assert audit.verify(db) == [f"Log entry {place + 1} is missing."]


@given(st.permutations(range(LENGTH)))
def test_only_the_true_order_passes(order):
    events = list(audit.events(logged()))
    problems = audit.check([events[place] for place in order])
    assert bool(problems) == (order != sorted(order))
    assert all("out of order" in problem for problem in problems)


def test_an_entry_rewritten_with_a_fresh_hash_breaks_the_next_link():
    events = list(audit.events(logged()))
    old = events[2]
    fields = (old.number, old.time, old.user, old.action, "{}", old.previous)
    events[2] = replace(old, content="{}", hash=audit.fingerprint(fields))
    assert audit.check(events) == [
        "Log entry 4 (note) does not follow entry 3, which has been replaced."
    ]


@pytest.mark.parametrize(("kept", "sentence"), [(0, "entries 1 to 6"), (3, "entries 4 to 6")])
def test_a_log_cut_short_shows_against_its_known_length(kept, sentence):
    events = list(audit.events(logged()))
    assert audit.check(events[:kept], LENGTH) == [f"Log {sentence} are missing."]
