import shutil

import pytest

from analyst_app.storage.case import Case
from analyst_app.workflows.evidence.taking_in.triage import triage
from analyst_app.workflows.gallery.templates import update_templates
from tests.support import drawn, wall
from tests.support.sample import sample_entries, sample_gallery
from tests.support.window import Analyst


@pytest.fixture(scope="session")
def disk(tmp_path_factory):
    return wall.footage(tmp_path_factory.mktemp("disk"))


@pytest.fixture(scope="session")
def _made(disk, tmp_path_factory):
    """The gallery lacks Unknown B, and is just large enough to say who stands out."""
    folder = tmp_path_factory.mktemp("made")
    case = Case.create(folder / "case", "14", "Examiner", "A reason")
    triage(case, [disk])
    case.close()
    with sample_gallery(folder, [0, 1, 2]) as gallery:
        drawn.fill(gallery, drawn.save_photos(folder / "drawn", 22))
        drawn.fill(gallery, sample_entries(range(5, 13)))
        update_templates(gallery)
    return folder


@pytest.fixture
def gallery(_made, tmp_path):
    return shutil.copytree(_made / "gallery", tmp_path / "gallery")


@pytest.fixture
def case_folder(_made, tmp_path):
    return shutil.copytree(_made / "case", tmp_path / "case")


@pytest.fixture
def analyst(qtbot):
    made = Analyst()
    yield made
    made.close()


@pytest.fixture
def view(analyst, case_folder):
    """The Evidence view, on a case with unknowns A to D."""
    analyst.session.adopt_case(Case.open(case_folder))
    analyst.wait()
    assert analyst.window.page == "evidence"
    return analyst.window.view("evidence")
