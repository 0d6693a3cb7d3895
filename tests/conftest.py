import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")

SHARED = Path(__file__).resolve().parents[2] / "shared"


def _shared(name):
    if not (SHARED / name).is_dir():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"needs the reference folder ../shared/{name}")
    return SHARED / name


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
