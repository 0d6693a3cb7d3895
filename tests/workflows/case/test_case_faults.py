"""ANALYST_APP_KILLS=100 kills the saving of a case at that many moments; the default is a few."""

import os
import random
import shutil
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from analyst_app.storage.case import Case, is_case, records
from analyst_app.workflows.verify import verify
from tests.support import case_faults
from tests.support import gallery_faults as faults
from tests.support.cases import probe_view, search
from tests.support.drawn import build_gallery

KILLS = int(os.environ.get("ANALYST_APP_KILLS", 6))
SEARCHES = 4


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("searches")
    with build_gallery(folder, people=3) as gallery:
        return [search(gallery, probe_view(folder, 1, 5 + each)) for each in range(SEARCHES)]


@pytest.fixture(scope="module")
def whole(tmp_path_factory, results):
    folder = tmp_path_factory.mktemp("whole") / "case"
    case_faults.saving(lambda step: None, folder, results)
    return folder


def actions(folder):
    """Of a case that must open and verify."""
    assert verify(folder).problems == []
    with closing(Case.open(folder)) as case:
        return [type(entry.record) for entry in case.history.entries]


def assert_recovers(folder, acknowledged, results, whole):
    if acknowledged or is_case(folder):
        steps = [kind for kind in actions(folder) if kind in (records.Search, records.Opinion)]
        assert len(steps) - max(acknowledged, default=0) in (0, 1)
    case_faults.saving(lambda step: None, folder, results)
    assert actions(folder) == actions(whole)


def test_killed_while_saving(tmp_path, results, whole):
    _, seconds = faults.finished(case_faults.saving, tmp_path / "timed", results)
    chance = random.Random(0)
    for moment in range(KILLS):
        folder, delay = tmp_path / str(moment), seconds * (moment + chance.random()) / KILLS
        said = faults.killed(delay, case_faults.saving, folder, results)
        assert_recovers(folder, said, results, whole)


@pytest.mark.parametrize("limit", [4_000, 60_000, 150_000])
def test_a_disk_that_fills_while_saving(tmp_path, results, whole, limit):
    folder = tmp_path / "case"
    said, _ = faults.finished(faults.with_room_for, limit, case_faults.saving, folder, results)
    assert str(folder) in said[-1] and "cannot be" in said[-1]
    assert_recovers(folder, said[:-1], results, whole)
    assert not list(folder.rglob("*.partial"))


@pytest.mark.parametrize("name", ["report.pdf", "bundle.zip"])
def test_a_disk_that_fills_while_exporting_keeps_the_earlier_file(tmp_path, whole, name):
    folder, path = shutil.copytree(whole, tmp_path / "case"), tmp_path / name
    path.write_bytes(b"earlier")
    (said,), _ = faults.finished(faults.with_room_for, 90_000, case_faults.exporting, folder, path)
    assert said.startswith(f"{path} cannot be written")
    assert path.read_bytes() == b"earlier"
    assert sorted(tmp_path.iterdir()) == sorted([folder, path])
    assert actions(folder) == actions(whole)


def test_a_read_only_case_is_read_and_printed_but_not_changed(whole):
    with tempfile.TemporaryDirectory() as place:
        folder, pdf = shutil.copytree(whole, Path(place) / "case"), Path(place) / "report.pdf"
        for path in (folder, *folder.rglob("*")):
            path.chmod(0o555)
        Path(place).chmod(0o777)
        said, _ = faults.finished(case_faults.as_a_reader, folder, pdf)
        assert said == [
            (SEARCHES, []),
            f"The case {folder} is read-only. This export is logged instead, without names, "
            f"in your personal log, {Path(place) / 'home' / 'personal-log'}.",
            f"The case {folder} is read-only.",
        ]
        assert pdf.read_bytes().startswith(b"%PDF")
        assert actions(folder) == actions(whole)
