import json
from importlib import metadata

import pytest

from analyst_app import ui
from analyst_app.storage.gallery import Gallery
from analyst_app.workflows import demo


@pytest.fixture
def no_display(monkeypatch):
    monkeypatch.setattr(ui, "why_no_window", lambda: "There is no display.")


def test_only_the_intact_sample_photos_are_used():
    photos = demo.sample_photos()
    assert (len(photos), sum(map(len, photos.values()))) == (37, 248)


def test_with_no_display_the_search_is_printed_and_the_rest_can_be_tried(run, home, no_display):
    first = run("demo")
    assert first.exit_code == 0
    assert [line.split()[:2] for line in first.stdout.splitlines()].count(["1", "s5"]) == 1
    assert "No window opened. There is no display." in first.stderr

    folder, probes = home / "demo" / "ORL sample", home / "demo" / "probes"
    assert str(probes) in first.stdout
    with Gallery.open(folder) as gallery:
        state = gallery.state()
    assert (state.people, state.waiting) == (34, 0)
    enrolled = {path.read_bytes() for path in (home / "demo" / "enrolled").iterdir()}
    assert len(enrolled) == state.faces
    assert not enrolled & {path.read_bytes() for path in probes.iterdir()}
    assert len(list(probes.glob("stranger-*"))) == 3

    tried = json.loads(run("search", folder, probes / "s12-4.pgm", "--json").stdout)
    assert tried["candidates"][0]["subject"] == "s12"

    (probes / "s5-6.pgm").unlink()
    assert run("demo").stdout == first.stdout
    with Gallery.open(folder) as gallery:
        assert gallery.state() == state


def test_without_the_extra_it_says_what_to_install(run, home, monkeypatch):
    def absent(name):
        raise metadata.PackageNotFoundError(name)

    monkeypatch.setattr(demo.metadata, "distribution", absent)
    result = run("demo")
    assert result.exit_code == 1
    assert 'pip install ".[demo]"' in result.stderr
    assert not (home / "demo").exists()
