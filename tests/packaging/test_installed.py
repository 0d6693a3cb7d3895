"""The installed program from outside, touching each library that is imported only on use.

Set ANALYST_APP_PROGRAM to try a wheel's or the stand-alone folder's `analyst-app`.
"""

import json
import os
import shutil
import subprocess
import sysconfig

import pillow_heif
import pytest
from openpyxl import Workbook
from PIL import Image

from tests.support.footage import write_video
from tests.support.sample import sample_entry, sample_list

PROGRAM = os.environ.get("ANALYST_APP_PROGRAM") or shutil.which(
    "analyst-app", path=sysconfig.get_path("scripts")
)
pytestmark = pytest.mark.skipif(not PROGRAM, reason="needs the program to be installed")


@pytest.fixture
def program(tmp_path):
    def call(*arguments):
        done = subprocess.run([PROGRAM, *arguments], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return call


def test_from_a_spreadsheet_to_a_report(program, tmp_path):
    book = Workbook()
    book.active.append(["path", "subject"])
    for entry in map(sample_entry, range(4)):
        book.active.append([str(entry.path), entry.subject])
    book.save(tmp_path / "people.xlsx")
    assert json.loads(program("enroll", "gallery", "people.xlsx", "--json"))["enrolled"] == 4

    probe = sample_entry(3, 5)
    pixels = probe.read().pixels
    pillow_heif.from_pillow(Image.fromarray(pixels)).save(tmp_path / "still.heic", quality=90)
    write_video(tmp_path / "clip.mp4", [pixels] * 3)
    views = ("still.heic", "clip.mp4", "--frame", "1")
    found = json.loads(program("search", "gallery", *views, "--case", "case", "--json"))
    assert found["candidates"][0]["subject"] == probe.subject

    Image.fromarray(sample_entry(1, 5).read().pixels).save(tmp_path / "scan.pdf")
    sources = ("scan.pdf", "clip.mp4", "--gallery", "gallery")
    sorted_out = json.loads(program("triage", "case", *sources, "--json"))
    leads = {each["candidates"][0]["subject"] for each in sorted_out["unknowns"]}
    assert (leads, sorted_out["skipped"]) == ({probe.subject, sample_entry(1).subject}, [])

    program("report", "case", "-o", "report.pdf")
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")


def test_a_model_is_trained(program, tmp_path):
    sample_list(tmp_path / "generic.csv", people=4, photos=(0, 2, 4))
    program("train", "generic.csv", "-o", "model.npz")
    enrolled = program("enroll", "gallery", "generic.csv", "--model", "model.npz", "--json")
    assert json.loads(enrolled)["enrolled"] == 12


def test_a_network_runs(program, tmp_path, networks):
    sample_list(tmp_path / "people.csv", people=3)
    program("models", "add", networks / "mobilefacenet.onnx", "--preset", "imagenet")
    program("enroll", "gallery", "people.csv")
    found = json.loads(program("search", "gallery", sample_entry(1, 5).path, "--json"))
    assert found["candidates"][0]["subject"] == sample_entry(1).subject
    assert found["candidates"][0]["ranks"]["embedding"] == 1


@pytest.mark.skipif("ANALYST_APP_PROGRAM" not in os.environ, reason="is about a built program")
def test_a_gallery_is_kept_on_a_server(program, tmp_path, server):
    sample_list(tmp_path / "people.csv", people=3)
    program("enroll", address := str(server.database()), "people.csv")
    found = json.loads(program("search", address, sample_entry(1, 5).path, "--json"))
    assert found["candidates"][0]["subject"] == sample_entry(1).subject
    assert "intact" in program("verify", address)
