import json

import pytest

from analyst_app.storage.gallery import Gallery
from tests.support import crowd
from tests.support.people import photos


@pytest.fixture
def folder(tmp_path, inputs, run):
    assert run("enroll", tmp_path / "g", inputs / "lists/namesakes.csv").exit_code == 0
    return tmp_path / "g"


def people_in(folder):
    with Gallery.open(folder) as gallery:
        everyone = map(gallery.person, gallery.people(0, 9))
        return {
            each.identifier: [(r.subject, r.details) for r in each.records] for each in everyone
        }


def test_namesakes_keep_their_own_details_through_an_export(folder, tmp_path, run):
    offences = [[details["offence"] for _, details in each] for each in people_in(folder).values()]
    assert offences == [["armed robbery"], ["parking"], ["fraud", "theft"]]
    run("export", folder, "-o", tmp_path / "out.csv")
    run("enroll", tmp_path / "copy", tmp_path / "out.csv")
    assert people_in(tmp_path / "copy") == people_in(folder)
    with Gallery.open(folder) as gallery:
        state = gallery.state()
        run("enroll", folder, tmp_path / "out.csv")
        assert gallery.state() == state


def test_the_namesake_who_was_found_is_erased_by_id_and_leaves_no_hash(folder, run):
    with Gallery.open(folder) as gallery:
        probe = photos(gallery)[1].origin
    best = json.loads(run("search", folder, probe.path, "--json").stdout)["candidates"][0]
    assert (best["subject"], best["details"]["offence"]) == ("Name A", "parking")
    refused = run("remove", folder, "Name A")
    assert refused.exit_code == 1 and best["person_id"] in refused.stderr
    assert run("remove", folder, "--id", best["person_id"]).exit_code == 0
    assert [each[0][1]["offence"] for each in people_in(folder).values()] == [
        "armed robbery",
        "fraud",
    ]
    assert probe.sha256.encode() not in crowd.bytes_under(folder)
    assert run("verify", folder).exit_code == 0
