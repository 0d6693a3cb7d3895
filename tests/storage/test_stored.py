"""The stored field names. Changing one takes a new format and a migration, not an edit here."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import msgspec
import pytest

from analyst_app.storage.case import records
from analyst_app.storage.case.case import read_log
from analyst_app.storage.gallery.crops import Geometry
from analyst_app.storage.gallery.people.undo import Earlier
from analyst_app.storage.gallery.records import StoredReview
from analyst_app.storage.gallery.searches import LoggedSearch

FIXTURES = Path(__file__).parents[1] / "fixtures"
ROOTS = (records.Record, Geometry, StoredReview, LoggedSearch, Earlier)
FIELDS = {
    "case details": "number examiner reason",
    "format raised": "before after software",
    "evidence added": "file sha256 size role name copied_from camera clock_offset member packed_in",
    "points placed": "view",
    "MarkedView": "source landmarks placed_by adjustments painted_out size",
    "Source": "origin still",
    "StoredOrigin": (
        "path sha256 frame seconds field aspect record member page stream damage recorded_at "
        "aspect_assumed revision"
    ),
    "StoredDamage": "cause lost",
    "StoredLandmarks": "right_eye left_eye mouth",
    "StoredAdjustments": "brightness contrast gamma quarter_turns",
    "probe adjusted": "source adjustments",
    "search": (
        "views asked_methods rank_by top settings provenance gallery_folder faces quality "
        "methods ranked_by candidates score_ranges shortlisted unavailable strangers outlook "
        "warnings gallery_uid where people_searched disagreeing pool_all masked searched_without "
        "tracks unknown exact_ranks"
    ),
    "StoredSettings": "features eta drop",
    "StoredProvenance": (
        "software model_sha256 network network_fingerprint gallery gallery_digest "
        "gallery_people gallery_faces platform"
    ),
    "StoredFace": "pixels landmarks scale offset",
    "ListedCandidate": (
        "rank person_id photo_id subject details path sha256 face score scores ranks chance "
        "person_uid identifier other_names parted_with origin"
    ),
    "StoredNonMated": "people mean deviation threshold count stretch",
    "search repeated": "search same changes rerun",
    "photo reviewed": "search person_id reviewer source landmarks pairing",
    "one to one": "views faces quality known tracks unknown",
    "KnownFace": "view crop quality subject identifier other_names details person_uid gallery",
    "probe analysed": "search person_id reviewer visible not_visible note looks pairing",
    "picture shown": "search person_id reviewer side look pairing",
    "Look": "picture adjustments mirrored",
    "scores shown": (
        "search person_id reviewer pictures scores stranger_chance why_no_figure strangers "
        "warnings provenance pairing"
    ),
    "disagreement resolved": "search person_id reviewer outcome note support pairing",
    "Reviewer": "name second blind",
    "feature noted": "search person_id reviewer component finding note marks pairing",
    "Mark": "picture point",
    "decision": "search person_id reviewer outcome note support pairing",
    "second review": "reviewer begun blind",
    "note": "author text",
    "validation attached": "title header rows notes chart",
    "export": "kind path sha256",
    "case closed": "closed",
    "intake": "sources begun",
    "file refused": "path reason",
    "exhibit described": "exhibits camera clock_offset clock_start",
    "exhibit withdrawn": "exhibit reason",
    "exhibit reinstated": "exhibit",
    "faces found": "exhibit tracks problems resume_at seconds damaged",
    "StoredTrack": "sightings faces template network goes_on",
    "StoredSighting": "frame seconds right_x right_y left_x left_y size",
    "KeptFace": "view crop quality",
    "faces grouped": "step moves added cut",
    "Move": "tracks to",
    "Cut": "track frame faces",
    "unknown named": "unknown name",
    "unknowns dismissed": "unknowns dismissed reason",
    "undone": "entry",
    "person sought": "who photos closest",
    "unsolved faces rechecked": "provenance unknowns alerts look_alikes problems",
    "Alert": "search person_id",
    "LookAlike": "unknown other_case other_unknown",
    "Geometry": "landmarks scale offset",
    "StoredReview": "reason proposed proposed_by first_click",
    "LoggedSearch": (
        "views ranked_by settings provenance candidates filtered_by people_searched pooled_all "
        "without_network"
    ),
    "Earlier": "people records photos dismissals",
    "LoggedView": "origin points placed_by adjustments painted_discs disagrees",
}


def stored_types(info):
    """Every class that a stored value can hold."""
    if isinstance(info, tuple):
        for part in info:
            yield from stored_types(part)
    elif isinstance(info, msgspec.Struct):
        if hasattr(info, "cls") and not isinstance(info, msgspec.inspect.EnumType):
            yield info
        yield from stored_types(msgspec.structs.astuple(info))


def stored_fields():
    found = stored_types(msgspec.inspect.multi_type_info(ROOTS))
    return {i.tag or i.cls.__name__: " ".join(f.encode_name for f in i.fields) for i in found}


def test_the_stored_field_names_stay():
    assert stored_fields() == FIELDS


def test_no_live_class_is_stored_and_none_takes_unknown_fields():
    for info in stored_types(msgspec.inspect.multi_type_info(ROOTS)):
        assert info.cls.__module__.startswith("analyst_app.storage")
        assert info.forbid_unknown_fields


@pytest.fixture
def events(tmp_path):
    return read_log(shutil.copytree(FIXTURES / "case-1", tmp_path / "case"))[0]


@pytest.mark.parametrize("fixture", ["case-1", "case-2", "case-2-evidence", "case-2-alerts"])
def test_entries_are_written_as_they_were(fixture, tmp_path):
    for event in read_log(shutil.copytree(FIXTURES / fixture, tmp_path / "case"))[0]:
        action, data = records.encode(records.decode(event))
        assert (action, json.dumps(data, separators=(",", ":"))) == (event.action, event.content)


@pytest.mark.parametrize("field", ["eta", "stretch", "mouth", "frame", "gamma", "network"])
def test_a_renamed_field_is_an_error(events, field):
    (search,) = (event for event in events if event.action == "search")
    renamed = replace(search, content=search.content.replace(f'"{field}":', '"other":'))
    with pytest.raises(ValueError, match="unknown field `other`"):
        records.decode(renamed)
