import json
import shutil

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
    assert best["person_id"][:8] in run("search", folder, probe.path, "--methods", "pixels").stdout
    refused = run("remove", folder, "Name A")
    assert refused.exit_code == 1 and best["person_id"] in refused.stderr
    assert run("remove", folder, "--id", best["person_id"]).exit_code == 0
    assert [each[0][1]["offence"] for each in people_in(folder).values()] == [
        "armed robbery",
        "fraud",
    ]
    assert probe.sha256.encode() not in crowd.bytes_under(folder)
    assert run("verify", folder).exit_code == 0


OWN_HEADERS = ("path=Photo", "subject=Name", "person_id=Person no.")


@pytest.mark.parametrize(
    ("name", "options", "records"),
    [
        ("namesakes.csv", [], [["Name A"], ["Name A"], ["Name B", "Name\xa0B"]]),
        (
            "own-headers.csv",
            [f"--column={pair}" for pair in OWN_HEADERS],
            [["Name A", "Alias of A"], ["Name A"]],
        ),
        ("bookings.xlsx", [], [["A00123"], ["B00123"], ["00-0123"], ["00123"], ["Name C"]]),
        ("polish-cp1250.csv", ["--encoding=cp1250"], [["Żółć Łąka"], ["Gęś Dąb"]]),
    ],
)
def test_an_offices_list_gives_the_people_that_its_preview_counts(
    name, options, records, inputs, run, tmp_path
):
    call = ("enroll", tmp_path / "g", inputs / "lists" / name, *options)
    assert f"photos of {len(records)} people" in run(*call, "--preview").stderr
    result = json.loads(run(*call, "--json").stdout)
    assert not result["needs_eyes"] and not result["skipped"]
    names = [[subject for subject, _ in each] for each in people_in(tmp_path / "g").values()]
    assert sorted(names) == sorted(records)


def test_each_nist_file_of_an_unknown_scheme_is_a_person_even_under_one_name(inputs, run, tmp_path):
    for number, path in enumerate(inputs.glob("nist/other-agency-*.an2")):
        (tmp_path / f"in/batch/{number}").mkdir(parents=True)
        shutil.copy(path, tmp_path / f"in/batch/{number}/record.an2")
    run("enroll", tmp_path / "g", tmp_path / "in", "--naming", "file")
    assert [each[0][0] for each in people_in(tmp_path / "g").values()] == ["record"] * 3


def test_a_mapped_birth_date_keeps_namesakes_apart(faces, run, tmp_path):
    rows = "001_03,Ann,1961-02-03\n002_03,Ann,1994-11-30\n"
    (tmp_path / "list.csv").write_text(f"path,subject,Synt.\n{rows}")
    options = ("--column", "date_of_birth=Synt.", "--photos", faces / "london")
    run("enroll", tmp_path / "g", tmp_path / "list.csv", *options)
    assert len(people_in(tmp_path / "g")) == 2


@pytest.mark.parametrize(
    ("title", "options", "status", "told"),
    [
        ("Person no.", [], 1, '--column "person_id=Person no."'),
        ("Person no.", ["--column=person_id=Person no."], 0, "2 photos of 2 people"),
        ("ID", [], 0, "2 photos of 1 person"),
    ],
)
def test_namesakes_are_not_joined_against_their_numbers(
    title, options, status, told, run, tmp_path
):
    for name in ("a.png", "b.png"):
        (tmp_path / name).touch()
    (tmp_path / "list.csv").write_text(f"path,subject,{title}\na.png,Ann,P-1\nb.png,Ann,P-2\n")
    result = run("enroll", tmp_path / "g", tmp_path / "list.csv", "--preview", *options)
    assert result.exit_code == status and told in result.stderr
