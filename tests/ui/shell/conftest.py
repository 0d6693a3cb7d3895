import shutil

import pytest

from analyst_app.workflows.gallery.templates import update_templates
from tests.support import drawn
from tests.support.window import Analyst

PEOPLE = 32
"""Just enough to judge how unusual a score is."""


@pytest.fixture(scope="session")
def _built(tmp_path_factory):
    with drawn.build_gallery(tmp_path_factory.mktemp("built"), PEOPLE) as gallery:
        update_templates(gallery)
    return gallery.folder


@pytest.fixture
def large_gallery(_built, tmp_path):
    return shutil.copytree(_built, tmp_path / "large")


@pytest.fixture
def gallery(tmp_path):
    with drawn.build_gallery(tmp_path, 4) as built:
        return built.folder


@pytest.fixture
def photo(tmp_path):
    """An `Entry` for a new photo of person 2."""
    return drawn.save_photo(tmp_path / "probes", 2, 1)


@pytest.fixture
def analyst(qtbot):
    made = Analyst()
    yield made
    made.close()


@pytest.fixture
def searched(analyst, gallery, photo):
    """An analyst with a finished search on screen."""
    analyst.open(gallery, photo.path, photo.landmarks)
    return analyst
