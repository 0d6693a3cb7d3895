"""ANALYST_APP_KILLS=100 kills the saving of a case at that many moments; the default is a few."""

import os
import shutil
import tempfile
from contextlib import closing
from dataclasses import replace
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
def searched(tmp_path_factory):
    return tmp_path_factory.mktemp("searches")


@pytest.fixture(scope="module")
def results(searched):
    with build_gallery(searched, people=3) as gallery:
        return [search(gallery, probe_view(searched, 1, 5 + each)) for each in range(SEARCHES)]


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
    for moment, delay in enumerate(faults.moments(seconds, KILLS)):
        folder = tmp_path / str(moment)
        said = faults.killed(delay, case_faults.saving, folder, results)
        assert_recovers(folder, said, results, whole)


@pytest.mark.in_folder
def test_killed_while_sorting_examining_and_rechecking(tmp_path, searched, results, whole):
    alerting = replace(results[-1], chances={results[-1].candidates[0].person_id: 0.002})

    def fresh(name):
        return shutil.copytree(whole, tmp_path / name), searched / "gallery", alerting

    def steps(case):
        """A file may be kept before the step that needs it, which then finds it there."""
        return [kind for kind in actions(case) if kind is not records.Exhibit]

    job, states = fresh("whole"), [steps(whole)]
    case_faults.working(lambda _: states.append(steps(job[0])), *job)
    _, seconds = faults.finished(case_faults.working, *fresh("timed"))
    for moment, delay in enumerate(faults.moments(seconds, KILLS)):
        said = faults.killed(delay, case_faults.working, *(again := fresh(str(moment))))
        done = states.index(steps(again[0]), len(said), len(said) + 2)
        case_faults.working(lambda _: None, *again, done)
        assert actions(again[0]) == actions(job[0])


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
