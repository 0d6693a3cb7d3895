"""`evaluate` and `train` read an office's own sheet as `enroll` does."""

import json
import shlex

import pytest

from tests.support.offices import custody_sheet

NAMED = ("--column", "path=Image", "--column", "subject=Full name")
NUMBERED = ("--column", "person_id=Person no.")


@pytest.fixture(params=["evaluate", "train"])
def command(request, run, tmp_path):
    sheet = custody_sheet(tmp_path / "custody.csv", 3)
    words = {
        "evaluate": ("--methods", "pixels", "--gallery", sheet),
        "train": (sheet, "-o", tmp_path / "model.npz"),
    }
    return lambda *options: run(request.param, *words[request.param], *options)


def test_the_refusal_gives_options_that_work(command):
    asked = command()
    assert asked.exit_code == 1
    answered = command(*shlex.split(asked.stderr.partition("add:")[2]))
    assert answered.exit_code == 0 and "3 people" in answered.stdout


def test_namesakes_are_never_taken_for_one_person(command):
    assert "several values of “Person no.”" in command(*NAMED).stderr
    assert "no such column" in command(*NAMED, "--column", "person_id=Persn").stderr


def test_two_lists_may_have_their_own_titles_and_lie_apart_from_the_photos(run, tmp_path):
    (tmp_path / "deep/er/still").mkdir(parents=True)
    gallery, probes = (
        custody_sheet(tmp_path / f"{title}.csv", 3, title).rename(
            tmp_path / "deep/er/still" / f"{title}.csv"
        )
        for title in ("Image", "Still")
    )
    options = (*NAMED, *NUMBERED, "--column", "path=Still", "--photos", tmp_path)
    lists = ("--gallery", gallery, "--probes", probes)
    result = json.loads(run("evaluate", *lists, *options, "--methods", "pixels", "--json").stdout)
    assert (result["people"], result["probes"], result["methods"]["pixels"]["cmc"][0]) == (3, 6, 1)
