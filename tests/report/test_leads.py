"""The lead report, and what the full one says of the same case."""

import shutil
import subprocess
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from analyst_app.faces.face import Landmarks
from analyst_app.report import as_seen, figures
from analyst_app.storage.case import Case
from analyst_app.storage.case.vocabulary import Outcome
from analyst_app.storage.gallery import Gallery
from analyst_app.workflows.case import log_text, recording
from analyst_app.workflows.case.examining import review
from analyst_app.workflows.case.examining.comparison import Shown
from analyst_app.workflows.case.examining.judging import ReviewSession
from analyst_app.workflows.evidence import exhibits
from analyst_app.workflows.findings.false_leads import false_lead_sentence
from tests.support.cases import probe_view, search
from tests.support.drawn import fill, save_photos
from tests.support.sample import sample_view

NAMES = ["Ada Quill", "Ben Brown", "Cy Lead"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A disputed lead with no feature noted, an exclusion, and a withdrawn lead."""
    folder = tmp_path_factory.mktemp("leads")
    photos = save_photos(folder / "photos", len(NAMES))
    entries = [replace(entry, subject=name) for entry, name in zip(photos, NAMES, strict=True)]
    entries[2] = replace(entries[2], details={"Eyes": "Brown", "Knows": "Ada Quill"})
    gallery = fill(Gallery.create(folder / "gallery"), entries)
    with gallery, closing(Case.create(folder / "case", "7", "Ann", "Warrant")) as case:
        for person in (2, 0):
            recording.record_search(case, search(gallery, probe_view(folder, person)), gallery)
        kept, gone = case.history.exhibits
        exhibits.describe(case, [kept], camera="Till")
        lead = ReviewSession(1, 3, False)
        lead.decide(case, Outcome.LEAD, "Closer than ada_quill or BROWN, with brown hair")
        ReviewSession(1, 2, False).decide(case, Outcome.EXCLUDED)
        ReviewSession(2, 1, False).decide(case, Outcome.LEAD, "A scar")
        exhibits.withdraw(case, gone, "Wrong shop")
        for photo in range(8):
            recording.keep_evidence(case, picture := probe_view(folder, 1, photo + 1).picture)
            exhibits.withdraw(case, picture.origin.sha256, "A long story. " * 60)
        review.begin_second_review(case, "Bo")
        lead.decide(case, Outcome.INCONCLUSIVE, "Hard to say. " * 300)
        review.end_second_review(case)
        lead.look_at(case, Shown.of_probe(probe_view(folder, 2, 0)))
    return folder / "case"


@pytest.fixture
def pages(run, folder, tmp_path, qapp):
    def printed(*options):
        if not shutil.which("pdftotext"):
            pytest.skip("needs pdftotext")
        result = run("report", folder, "-o", tmp_path / "r.pdf", *options)
        assert "reviewers disagree" in result.stderr, result.output
        text = subprocess.check_output(["pdftotext", "-raw", tmp_path / "r.pdf", "-"], text=True)
        return [" ".join(page.split()) for page in text.split("\f")[:-1]]

    return printed


def test_a_lead_has_two_pages_at_most_and_names_nobody_else(pages):
    printed = pages("--leads")
    text = " ".join(printed)
    assert len(printed) <= 2
    assert not any(word in text for word in ("Ada", "uill", "Ben", "BROWN", "Lead 1 of"))
    for words in (
        *("Cy Lead", "Exhibit 1", "(Till)", "Rank 1 among 3", "Eye distance", "brown hair"),
        *(log_text.DISPUTED, "No feature comparison", "2 unknown people", "Exhibit 2: Wrong shop"),
        *("Bo, second reviewer Date", "Eyes: Brown", "No original photo had been opened"),
        "1 earlier lead was set aside (search 2), because an exhibit was withdrawn",
    ):
        assert words in text


def test_the_full_report_opens_with_the_findings_and_claims_no_feature_comparison(pages):
    first, *rest = pages("--explain")
    assert all(it in first for it in ("Lead: Cy Lead", log_text.DISPUTED, "Wrong shop"))
    assert "Ada Quill" not in first
    text = " ".join(rest)
    assert "Set aside: the comparison with Ada Quill" in text and "Probe: patches" in text
    assert text.count("Plain pixels") > len(NAMES) and "Plain pixels (pixels)" in text
    assert "by eye" not in text and "ranked by Plain pixels" in text
    assert false_lead_sentence(2) in first


def test_a_bystander_who_stands_close_is_blanked_out():
    own, other = sample_view(3, 0), sample_view(4, 0)
    both = np.hstack([own.picture.pixels[:, :78], other.picture.pixels[:, 14:]])
    padded = np.pad(both, ((40, 40), (40, 40), (0, 0)), mode="edge")
    at, theirs = own.landmarks.moved(1, (40, 40)), other.landmarks.moved(1, (104, 40))
    alone, _ = as_seen._alone(padded, at)

    def kept(landmarks: Landmarks):
        places = [(round(y), round(x)) for x, y in landmarks.points]
        return [np.array_equal(alone[it], padded[it]) for it in places]

    assert all(kept(at)) and not any(kept(theirs))


def test_a_chart_of_the_first_release_is_printed_on_white():
    chart = np.full((9, 9, 3), 20, np.uint8)
    chart[4] = 235
    printed = figures._lightened(chart)
    assert printed[0].min() == 255 and printed[4].max() < 40


def test_a_dark_thumbnail_is_brightened_and_says_so(qapp, monkeypatch):
    lit = sample_view(3, 5).cut()
    monkeypatch.setattr(figures, "restore_face", lambda case, crop: crop)
    read = figures.Figures(None, SimpleNamespace(painter=None))._read_portrait
    plain, lifted = (read(face, 1) for face in (lit, replace(lit, pixels=lit.pixels // 8)))
    assert lifted.pixelColor(75, 100).value() > 80
    assert [each.pixelColor(1, 178).value() == 255 for each in (plain, lifted)] == [False, True]
