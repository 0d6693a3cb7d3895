from dataclasses import replace

from analyst_app.session.reopen import reopen_case
from analyst_app.session.search import SearchState
from analyst_app.storage.case import Case
from tests.support import drawn


def logged(session):
    return sum(event.action == "search" for event in session.gallery.current.latest_events(99))


def test_a_search_out_of_sight_is_held_and_runs_once_when_seen(searched, settle):
    search = searched.search
    search.set_in_sight(False)
    search.set_options(top=3)
    search.set_options(top=2)
    settle()
    assert (search.state, logged(searched), len(search.result.candidates)) == (
        SearchState.HELD,
        1,
        4,
    )
    search.set_in_sight(True)
    assert search.state is SearchState.RUNNING
    settle()
    assert (search.state, logged(searched), len(search.result.candidates)) == (
        SearchState.IDLE,
        2,
        2,
    )


def test_after_a_cancel_the_options_describe_the_list_on_screen(searched, settle):
    search, before = searched.search, searched.search.result
    search.set_options(top=2)
    searched.jobs.cancel()
    settle()
    assert (search.state, search.result, search.options.top) == (SearchState.IDLE, before, 20)


def test_a_failure_takes_the_list_away_and_says_why_until_the_next_probe(searched, settle):
    search = searched.search
    search.set_options(rank_by="embedding")
    settle()
    assert (search.state, searched.candidates.shown) == (SearchState.FAILED, ())
    assert "Cannot rank by embedding" in search.problem
    searched.probe.reset()
    assert (search.state, search.problem) == (SearchState.IDLE, "")


def test_a_moved_point_takes_the_old_list_away_at_once(searched, settle):
    probe, other = searched.probe, searched.candidates.shown[2].person_id
    searched.candidates.select(other)
    (x, y), *rest = probe.current.points
    probe.edit(probe.current.edited(((x + 1, y), *rest)))
    assert searched.candidates.shown == ()
    settle()
    assert searched.candidates.selected.person_id == other


def test_a_result_that_is_shown_is_neither_run_nor_recorded(searched, settle, tmp_path):
    result = searched.search.result
    searched.probe.reset()
    searched.adopt_case(Case.create(tmp_path / "case"), take_probe=True)
    searched.search.show(result)
    settle()
    assert searched.search.result is result and logged(searched) == 1
    assert len(searched.case.current.history.entries) == 1


def test_results_shown_aside_leave_the_analysts_options_alone(searched):
    search, result = searched.search, searched.search.result
    for top in (7, 8):
        search.show_aside(replace(result, query=replace(result.query, top=top)))
        assert search.options.top == top
    searched.probe.reset()
    assert search.options.top == 20


def test_a_case_takes_in_the_search_and_gives_it_back(searched, settle, tmp_path):
    searched.adopt_case(Case.create(tmp_path / "case"), take_probe=True)
    settle()
    assert searched.search.number == 1
    searched.adopt_case(None)
    searched.gallery.adopt(None)
    settle()
    assert searched.probe.drafts == searched.candidates.shown == ()
    reopen_case(searched, tmp_path / "case")
    settle()
    assert searched.candidates.selected.label == drawn.subject(2)
    assert searched.search.is_current and logged(searched) == 1
