"""Where the commands may write, and what they may replace."""

import zipfile

import pytest

from analyst_app.storage.case import Case
from analyst_app.storage.gallery import Gallery
from tests.support import drawn
from tests.support.system import link

NAMES = {
    "search": "out.csv",
    "export": "out.csv",
    "evaluate": "out.csv",
    "train": "out.npz",
    "report": "out.pdf",
    "bundle": "out.zip",
}


@pytest.fixture
def write(run, tmp_path):
    """Call a command, whose inputs need not exist, with this output."""

    def call(command, output, *more):
        gallery, case, faces = tmp_path / "gallery", tmp_path / "case", tmp_path / "faces.csv"
        arguments = {
            "search": ("search", gallery, tmp_path / "probe.png", "--csv"),
            "export": ("export", gallery, "-o"),
            "evaluate": ("evaluate", "--gallery", faces, "--csv"),
            "train": ("train", faces, "-o"),
            "report": ("report", case, "-o"),
            "bundle": ("report", case, "-o"),
        }
        return run(*arguments[command], output, *more)

    return call


@pytest.mark.parametrize("command", NAMES)
def test_an_existing_file_is_refused_before_any_input_is_read(write, command, tmp_path):
    (output := tmp_path / NAMES[command]).write_text("earlier")
    result = write(command, output)
    assert result.exit_code == 1 and "--force" in result.stderr and str(output) in result.stderr
    assert output.read_text() == "earlier"


@pytest.mark.parametrize("command", NAMES)
def test_nothing_goes_into_any_gallery_or_among_any_cases_files(write, command, tmp_path):
    Gallery.create(tmp_path / "other").close()
    Case.create(tmp_path / "closed").close()
    for folder, cause in (
        ("other/deeper", "inside the gallery"),
        ("closed/evidence", "among the case's evidence"),
        ("link", "inside the gallery"),
    ):
        if folder == "link":
            link(tmp_path / folder, tmp_path / "other")
        result = write(command, tmp_path / folder / NAMES[command], "--force")
        assert result.exit_code == 1 and cause in result.stderr


def test_force_replaces_a_file_of_the_same_type(write, tmp_path):
    drawn.build_gallery(tmp_path, 2).close()
    (output := tmp_path / "out.csv").write_text("earlier")
    assert write("export", output, "--force").exit_code == 0
    assert drawn.subject(1) in output.read_text("utf-8")


def test_a_model_never_replaces_a_zip_of_evidence(write, tmp_path):
    with zipfile.ZipFile(output := tmp_path / "seized.zip", "w") as archive:
        archive.writestr("still.jpg", "pixels")
    assert "cannot be the model's file" in write("train", output, "--force").stderr


def test_no_case_is_made_inside_a_gallery(run, tmp_path):
    Gallery.create(tmp_path / "gallery").close()
    result = run("case", tmp_path / "gallery" / "case", "--number", "7")
    assert result.exit_code == 1 and not (tmp_path / "gallery" / "case").exists()
