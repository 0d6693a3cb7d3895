import threading

from analyst_app.base.errors import Refusal


def endless(progress):
    while True:
        progress("Working", 1, 2)
        threading.Event().wait(0.001)


def test_work_runs_on_a_worker_and_answers_on_the_loops_thread(jobs, settle):
    seen = []
    jobs.start(
        "Job",
        lambda progress: threading.current_thread(),
        lambda worker: seen.extend([worker, threading.current_thread()]),
        key="a",
    )
    settle()
    assert seen[0] is not threading.main_thread()
    assert seen[1] is threading.main_thread()


def test_a_newer_job_supersedes_one_that_has_already_finished_its_work(jobs, settle):
    answers, finished = [], threading.Event()
    jobs.start("Old", lambda progress: finished.set() or "old", answers.append, key="a")
    finished.wait()
    jobs.start("New", lambda progress: "new", answers.append, key="a")
    settle()
    assert answers == ["new"]


def test_a_long_job_holds_up_no_other_and_can_be_cancelled(jobs, settle, loop):
    events = []
    jobs.start("Long", endless, events.append, key="long", ended=lambda: events.append("ended"))
    jobs.start("Short", lambda progress: "short", events.append, key="short")
    loop.until(lambda: events == ["short"])
    jobs.cancel("long")
    settle()
    assert events == ["short", "ended"]


def test_a_failure_is_a_sentence(jobs, settle):
    def refuse(progress):
        raise Refusal("No.")

    told = []
    jobs.problem.connect(lambda problem: told.append(problem))
    jobs.start("Job", refuse, key="a")
    settle()
    assert told == ["No."]


def test_closing_stops_jobs_but_finishes_saves_in_order_and_tells_of_failed_ones(jobs, loop):
    saved, answers = [], []
    jobs.start("Long", endless, answers.append, key="long")
    for number in range(5):
        jobs.save("Save", lambda progress, number=number: saved.append(number), answers.append)
    jobs.save("Save", lambda progress: 1 / 0)
    jobs.cancel()
    (problem,) = jobs.close()
    loop.post(lambda: answers.append("last"))
    loop.until(lambda: answers)
    assert (saved, answers) == ([0, 1, 2, 3, 4], ["last"])
    assert problem.startswith("Something unexpected went wrong.")


def test_what_a_job_uses_is_released_only_after_it(jobs, settle):
    released = []
    jobs.start("Long", endless, key="long")
    jobs.after_current(lambda: released.append(True))
    assert not released
    jobs.cancel()
    settle()
    assert released == [True]
