import os
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")

SHARED = Path(__file__).resolve().parents[2] / "shared"


def pytest_addoption(parser):
    parser.addoption("--on-server", action="store_true", help="keep every gallery on PostgreSQL")


def pytest_collection_modifyitems(config, items):
    other = "in_folder" if config.getoption("on_server") else "on_server"
    config.hook.pytest_deselected(items=[it for it in items if it.get_closest_marker(other)])
    items[:] = [item for item in items if not item.get_closest_marker(other)]


def _lacking(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def _shared(name):
    if not (SHARED / name).is_dir():
        _lacking(f"needs the reference folder ../shared/{name}")
    return SHARED / name


@pytest.fixture(scope="session")
def server():
    """PostgreSQL with pgvector, on loopback."""
    from tests.support.server import Server, why_no_server

    if reason := why_no_server():
        _lacking(reason)
    with closing(Server()) as started:
        yield started


@pytest.fixture
def keys(server, monkeypatch):
    """In place of the system's keyring."""
    kept = {}
    monkeypatch.setattr("keyring.get_password", lambda *key: kept.get(key))
    monkeypatch.setattr("keyring.set_password", lambda *entry: kept.update({entry[:2]: entry[2]}))
    return kept


@pytest.fixture(scope="session", autouse=True)
def stand_ins(request):
    """None, unless galleries are to be kept on the server."""
    with pytest.MonkeyPatch.context() as patch:
        if server := request.config.getoption("on_server") and request.getfixturevalue("server"):
            from tests.support.on_server import StandIns

            patch.setattr("analyst_app.storage.gallery.store.FolderStore", made := StandIns(server))
            patch.setattr("tests.support.crowd.bytes_under", made.bytes_under)
            made.watch_the_window(patch)
        yield made if server else None


@pytest.fixture(autouse=True)
def _after_a_test_on_the_server(request, stand_ins):
    yield
    if stand_ins:
        stand_ins.drop_unused(request.node.funcargs.get("tmp_path"))
        waits, stand_ins.waits_of_the_window = stand_ins.waits_of_the_window, set()
        assert waits == set()


@pytest.fixture(scope="session")
def faces():
    """The folder of real face lists."""
    return _shared("faces")


@pytest.fixture(scope="session")
def inputs():
    """The folder of files as offices and recorders write them."""
    return _shared("inputs")


@pytest.fixture(scope="session")
def networks():
    """The folder with YuNet and the test embedding network."""
    return _shared("models")


@pytest.fixture(scope="session", autouse=True)
def _never_the_real_home(tmp_path_factory):
    """Covers fixtures of wider scope, which run before `home`."""
    os.environ["ANALYST_APP_HOME"] = str(tmp_path_factory.mktemp("home"))


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """An empty settings folder, so no network is installed."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("ANALYST_APP_HOME", str(folder))
    return folder


@pytest.fixture
def run():
    """Call the command line; the result has `exit_code`, `stdout` and `stderr`."""
    from click.testing import CliRunner

    from analyst_app.cli.main import main

    return lambda *arguments: CliRunner().invoke(main, [str(word) for word in arguments])
