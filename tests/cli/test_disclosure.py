"""`report`, `verify`, `repeat` and `case`, on one case whose names try to be more than text."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from contextlib import closing
from dataclasses import replace

import pytest

from analyst_app.report.render import render_report
from analyst_app.storage import audit
from analyst_app.storage.case import Case, records
from analyst_app.storage.case.case import DATABASE, FORMAT
from analyst_app.storage.case.vocabulary import CAUTION
from analyst_app.storage.database import Database
from analyst_app.storage.gallery import Gallery
from analyst_app.workflows.case import recording
from analyst_app.workflows.export.case import export_bundle
from analyst_app.workflows.export.destination import Destination
from analyst_app.workflows.search.score_text import score_text
from tests.support.cases import build_case, overwrite, probe_view, search, tamper
from tests.support.drawn import fill, save_photos

NAMES = ["<b>x</b>", "=1+1", "../x", "Ольга Иванова", "Longname " * 40 + "End"]


@pytest.fixture(scope="module")
def made(tmp_path_factory, qapp):
    folder = tmp_path_factory.mktemp("made")
    photos = save_photos(folder / "photos", len(NAMES))
    entries = [replace(entry, subject=name) for entry, name in zip(photos, NAMES, strict=True)]
    with fill(Gallery.create(folder / "gallery"), entries) as gallery:
        result = search(gallery, probe_view(folder))
        with closing(build_case(folder, gallery, result)) as case:
            for nudge in (1, 2):
                recording.record_search(
                    case, search(gallery, probe_view(folder, 2, 7, nudge)), gallery
                )
            recording.add_note(case, "word " * 3000 + "lastword")
            recording.attach_validation(
                case, "Door camera", ["m", *"abcdefghi"], [[*"123456789", "61.5%"]]
            )
            export_bundle(case, Destination(folder / "bundle.zip"), render_report)
    return folder


@pytest.fixture
def folder(made, tmp_path):
    return shutil.copytree(made / "case", tmp_path / "case")


def history_of(folder):
    with closing(Case.open(folder)) as case:
        return case.history


def test_the_report_needs_no_display_and_holds_the_whole_case(folder, tmp_path):
    if not shutil.which("pdftotext"):
        pytest.skip("needs pdftotext")
    before, pdf = history_of(folder), tmp_path / "report.pdf"
    (tmp_path / "temporary").mkdir()
    environment = {**os.environ, "TMPDIR": str(tmp_path / "temporary")}
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        environment.pop(name, None)
    call = [sys.executable, "-m", "analyst_app", "report", folder, "-o", pdf]
    subprocess.run(call, env=environment, check=True)
    text = subprocess.check_output(["pdftotext", "-layout", pdf, "-"], encoding="utf-8")
    pages = text.split("\f")[:-1]
    for number, page in enumerate(pages, 1):
        assert CAUTION in page
        assert before.head.hash in page
        assert f"Page {number} of {len(pages)}" in page
    scores = [score_text(run.search.candidates[0].scores["pca"]) for run in before.runs]
    expected = ["Warrant 88", "Broad, with a low tip", "Eye distance", "61.5%", "lastword", "End"]
    for words in (*expected, *NAMES[:3], "Иванова", *scores, *before.kept_files):
        assert words in text
    listed = int(re.search(r"Other searches, page (\d+)", text)[1])
    assert re.search(r"^ *Other searches$", pages[listed - 1], re.MULTILINE)
    sha256 = hashlib.sha256(pdf.read_bytes()).hexdigest()
    assert history_of(folder).head.record == records.Export("report", str(pdf), sha256)
    assert not [path for path in (tmp_path / "temporary").rglob("*") if path.is_file()]


def test_an_empty_case_is_reported_with_a_warning(run, tmp_path, qapp):
    assert run("case", tmp_path / "new", "--number", "9").exit_code == 0
    result = run("report", tmp_path / "new", "-o", tmp_path / "r.pdf")
    assert "does not state its examiner or reason" in result.stderr
    assert (tmp_path / "r.pdf").read_bytes().startswith(b"%PDF")
    listing = run("case", tmp_path / "new", "--examiner", "[bold]E", "--note", "Seen").stdout
    assert "Number: 9 · Examiner: [bold]E" in listing
    assert "Seen" in listing


def test_a_report_never_lands_on_evidence(run, folder):
    assert run("report", folder, "-o", folder / "case.db").exit_code == 2
    assert (
        "among the case's evidence" in run("report", folder, "-o", folder / "evidence/a.pdf").stderr
    )
    assert run("verify", folder).exit_code == 0


def test_a_sound_gallery_case_and_bundle_verify(run, made, tmp_path):
    shutil.unpack_archive(made / "bundle.zip", tmp_path / "unpacked")
    for path in (made / "gallery", made / "case", made / "bundle.zip", tmp_path / "unpacked"):
        result = run("verify", path)
        assert (result.exit_code, "is intact" in result.stdout) == (0, True), result.output
    for line in (tmp_path / "unpacked/SHA256SUMS").read_text().splitlines():
        sha256, name = line.split("  ")
        assert hashlib.sha256((tmp_path / "unpacked" / name).read_bytes()).hexdigest() == sha256
    assert "not a gallery, a case" in run("verify", tmp_path).stderr


@pytest.mark.parametrize(
    ("statements", "named"),
    [
        (["UPDATE log SET content = replace(content, 'Broad', 'Thin')"], "entry 7 (feature noted)"),
        (["UPDATE log SET content = '[' WHERE number = 4"], "entry 4 (search) has been changed"),
        (["DELETE FROM log WHERE number = 3"], "entry 3 is missing"),
        (["DELETE FROM log WHERE number > 12"], "entries 13 to"),
        (
            [
                "UPDATE log SET number = -number WHERE number IN (2, 3)",
                "UPDATE log SET number = 5 + number WHERE number < 0",
            ],
            "entry 2 (points placed) has been changed or moved",
        ),
    ],
)
def test_verify_names_the_entry(run, folder, statements, named):
    tamper(folder, *statements)
    result = run("verify", folder)
    assert (result.exit_code, named in result.stdout) == (1, True), result.output


def test_verify_names_each_file_and_nothing_is_reported_from_them(run, folder, tmp_path):
    probe, photo = (each.file for each in history_of(folder).kept_files.values())
    overwrite(folder / probe, (folder / probe).read_bytes()[:-1])
    overwrite(folder / photo, b"")
    (folder / photo).unlink()
    problems = json.loads(run("verify", folder, "--json").stdout)["problems"]
    assert [each.split(" ")[:3] for each in problems] == [
        [probe, "has", "changed"],
        [photo, "is", "missing."],
    ]
    result = run("report", folder, "-o", tmp_path / "r.pdf")
    assert (result.exit_code, probe in result.stderr) == (1, True)
    assert not (tmp_path / "r.pdf").exists()


def test_a_rewritten_log_shows_only_against_a_reports_head(run, folder):
    head = history_of(folder).head.hash
    assert run("verify", folder, "--head", head.upper()).exit_code == 0
    tamper(folder, "DELETE FROM log WHERE number > 9", "UPDATE sqlite_sequence SET seq = 9")
    with closing(Database(folder / DATABASE, FORMAT)) as database, database.write() as db:
        audit.append(db, *records.encode(records.CaseNote("", "Nothing happened")))
    assert run("verify", folder).exit_code == 0
    result = run("verify", folder, "--head", head)
    assert (result.exit_code, "cut short or rewritten" in result.stdout) == (1, True)


def repacked(made, path, change):
    """The bundle after `change(files)`, with checksums made to fit."""
    with zipfile.ZipFile(made / "bundle.zip") as archive:
        files = {name: archive.read(name) for name in archive.namelist() if name != "SHA256SUMS"}
    change(files)
    sums = "".join(f"{hashlib.sha256(data).hexdigest()}  {name}\n" for name, data in files.items())
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in {**files, "SHA256SUMS": sums}.items():
            archive.writestr(name, data)
    return path


def with_log(pick):
    return lambda files: files.update(
        {"log.jsonl": b"".join(pick(files["log.jsonl"].splitlines(keepends=True)))}
    )


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (lambda files: files.update({"report.pdf": b"%PDF"}), "report.pdf has changed"),
        (lambda files: files.update({next(iter(files)): b"x"}), ".png has changed"),
        (lambda files: files.pop(next(iter(files))), ".png is missing"),
        (lambda files: files.pop("log.jsonl"), "log.jsonl is missing"),
        (lambda files: files.update({"../escape": b"x"}), "../escape has been added"),
        (lambda files: files.update({"bundle.json": b'{"format": 99}'}), "newer Face Analyst"),
        (lambda files: files.update({"bundle.json": b"[" * 100_000}), "is damaged"),
        (with_log(lambda lines: lines[:-2]), "cut short"),
        (with_log(lambda lines: [lines[1], lines[0], *lines[2:]]), "out of order"),
        (with_log(lambda lines: [*lines, b"{}"]), "is not a log entry"),
    ],
)
def test_a_changed_bundle_fails_even_with_fresh_checksums(run, made, tmp_path, change, named):
    (tmp_path / "in").mkdir()
    result = run("verify", repacked(made, tmp_path / "in/bundle.zip", change))
    assert (result.exit_code, named in result.output) == (1, True), result.output
    assert [path.name for path in tmp_path.rglob("*")] == ["in", "bundle.zip"]


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_a_second_report_cannot_hide_under_the_name_of_the_true_one(run, made, tmp_path):
    with zipfile.ZipFile(made / "bundle.zip") as true:
        files = [(name, true.read(name)) for name in true.namelist()]
    with zipfile.ZipFile(tmp_path / "two.zip", "w") as archive:
        for name, content in [("report.pdf", b"%PDF"), *files]:
            archive.writestr(name, content)
    result = run("verify", tmp_path / "two.zip")
    assert (result.exit_code, "same name" in result.output) == (1, True)


def test_a_damaged_or_overblown_zip_is_named(run, made, tmp_path):
    content = bytearray((made / "bundle.zip").read_bytes())
    content[500] ^= 1
    (tmp_path / "flipped.zip").write_bytes(content)
    assert ".png is damaged" in run("verify", tmp_path / "flipped.zip").stdout
    with zipfile.ZipFile(tmp_path / "large.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("log.jsonl", bytes(5_000_000))
    assert "200 times its size" in run("verify", tmp_path / "large.zip").stderr


def test_search_records_and_repeat_confirms(run, made, tmp_path):
    view = probe_view(tmp_path, person=1)
    eyes = ",".join(map(str, (*view.landmarks.right_eye, *view.landmarks.left_eye)))
    call = ["--eyes", eyes, "--methods", "pca", "--case", tmp_path / "new", "--json"]
    listed = json.loads(run("search", made / "gallery", view.picture.origin.path, *call).stdout)
    (recorded,) = history_of(tmp_path / "new").runs
    assert [(each.subject, each.scores) for each in recorded.search.candidates] == [
        (each["subject"], each["scores"]) for each in listed["candidates"]
    ]
    result = run("repeat", tmp_path / "new", made / "gallery")
    assert (result.exit_code, result.stdout) == (0, "Search 1 gave the same list.\n")
    assert "no search 4" in run("repeat", tmp_path / "new", made / "gallery", "--search", 4).stderr
