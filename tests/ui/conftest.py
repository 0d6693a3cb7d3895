"""Every window test runs themed, and fails if it leaves a thread behind."""

import gc
import threading

import pytest

from analyst_app.session.jobs import Jobs
from analyst_app.ui import theme
from analyst_app.ui.shell.event_loop import QtLoop, new_session


@pytest.fixture(scope="session", autouse=True)
def _themed(qapp):
    theme.apply(qapp)


@pytest.fixture(autouse=True)
def _no_leaked_threads():
    before = set(threading.enumerate())
    gc.disable()  # As in the product: a worker must never be the one to destroy a Qt object.
    yield
    gc.collect(1)
    gc.enable()
    assert [thread.name for thread in set(threading.enumerate()) - before] == []


@pytest.fixture(autouse=True)
def _never_the_users_own_folder(tmp_path, monkeypatch):
    """The window proposes it for new galleries and cases."""
    monkeypatch.setattr("pathlib.Path.home", lambda: tmp_path / "user")


@pytest.fixture
def jobs(qtbot):
    made = Jobs(QtLoop())
    yield made
    made.close()


@pytest.fixture
def settle(qtbot):
    """`settle(jobs)` waits until every job, and every job that those start, has ended."""

    def wait(jobs):
        qtbot.wait(1)
        qtbot.waitUntil(lambda: jobs.idle, timeout=120_000)

    return wait


@pytest.fixture
def session(qtbot):
    made = new_session()
    yield made
    made.close()
