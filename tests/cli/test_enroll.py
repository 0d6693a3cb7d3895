"""What an enrolment cannot be sure of, or does not take, it says."""

import json
from dataclasses import replace

import pytest

from analyst_app.evidence.lists.face_list import write_face_list
from tests.support.drawn import save_photo


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Wałęsa", "cp1250"), ("Μαρία", "cp1253"), ("Yılmaz", "cp1254"), ("Peña", "cp1252")],  # noqa: RUF001
)
def test_a_guessed_code_page_is_named_with_what_it_gave(run, name, encoding, tmp_path):
    def preview(encoding):
        (tmp_path / "list.csv").write_text(f"path,subject\na.jpg,{name}\n", encoding)
        result = run("enroll", tmp_path / "gallery", tmp_path / "list.csv", "--preview", "--json")
        return json.loads(result.stdout)["photos"][0]["subject"], result.stderr

    read, warning = preview(encoding)
    assert "list.csv does not state its text encoding" in warning and f"“{read}”" in warning
    assert preview("utf-8") == preview("utf-16") == (name, "")


def test_other_eyes_for_an_enrolled_photo_are_not_dropped_in_silence(run, tmp_path):
    def enrol(entry):
        write_face_list(tmp_path / "list.csv", [entry])
        return run("enroll", tmp_path / "gallery", tmp_path / "list.csv").stderr

    entry = save_photo(tmp_path, 0)
    assert enrol(entry) == enrol(entry) == ""
    assert "with other eyes" in enrol(replace(entry, landmarks=entry.landmarks.moved(1, (3, 0))))
