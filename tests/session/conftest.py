import pytest

from analyst_app.session import Session
from tests.support import drawn
from tests.support.session import Loop, Recent


@pytest.fixture
def loop():
    return Loop()


@pytest.fixture
def session(loop):
    made = Session(loop, Recent())
    yield made
    made.close()


@pytest.fixture
def jobs(session):
    return session.jobs


@pytest.fixture
def settle(loop, jobs):
    """Waits until every job, and every job that those start, has ended."""
    return lambda: loop.until(lambda: jobs.idle)


@pytest.fixture
def searched(session, settle, tmp_path):
    """A session with a finished search for person 2, among four."""
    photo = drawn.save_photo(tmp_path / "probes", 2, 1)
    session.gallery.adopt(drawn.build_gallery(tmp_path, 4))
    session.probe.open([photo.path], landmarks=photo.landmarks)
    settle()
    return session
