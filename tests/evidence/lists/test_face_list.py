import csv
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analyst_app.base.errors import Refusal
from analyst_app.evidence.lists import spreadsheet
from analyst_app.evidence.lists.face_list import write_face_list
from analyst_app.evidence.lists.listed_photo import ListedPhoto
from analyst_app.evidence.lists.options import ReadOptions
from analyst_app.evidence.lists.sources import read_source
from analyst_app.evidence.lists.spreadsheet import write_csv
from analyst_app.evidence.lists.text import UnknownEncoding, tidy
from analyst_app.faces.face import Landmarks

HEADER = "path,subject,right_eye_x,right_eye_y,left_eye_x,left_eye_y,mouth_x,mouth_y,note"
CLEAN = f"""{HEADER}
a/1.jpg,007,27.9,51.3,61.8,51,45.2,88.4,first
a/2.jpg,François Peña,1027,1251,1461.5,1251,,,
b/Müller.jpg,Müller,,,,,,,
"""
CONTINENTAL = CLEAN.replace(",", ";").replace(".", ",").replace(",jpg", ".jpg")


def expected(folder):
    marks = Landmarks((27.9, 51.3), (61.8, 51), (45.2, 88.4))
    return [
        ListedPhoto(folder / "a/1.jpg", "007", marks, {"note": "first"}),
        ListedPhoto(folder / "a/2.jpg", "François Peña", Landmarks((1027, 1251), (1461.5, 1251))),
        ListedPhoto(folder / "b/Müller.jpg", "Müller"),
    ]


def read(folder, content, encoding=None):
    (folder / "list.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    return read_source(folder / "list.csv", ReadOptions(encoding=encoding))


SAVED_AS = {
    "clean": CLEAN,
    "semicolons and decimal commas": CONTINENTAL,
    "separator hint": "sep=;\r\n" + CONTINENTAL,
    "tabs in utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "utf-16 with no mark": CLEAN.encode("utf-16-be"),
    "byte-order mark": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac lines": CLEAN.replace("\n", "\r"),
    "header case": CLEAN.replace(HEADER[:-5], HEADER[:-5].replace("_", " ").title()),
    "title rows": 'Suspects, "May"; draft\n\n,,,\n' + CLEAN,
    "blank rows": CLEAN.replace("\n", "\n,,,,\n\n"),
    "backslashes": CLEAN.replace("/", "\\"),
    "spaces": CLEAN.replace(",", " , "),
    "empty columns": CLEAN.replace("\n", ",,\n"),
    "eyes swapped": CLEAN.replace("27.9,51.3,61.8,51,", "61.8,51,27.9,51.3,"),
    "thousands": CLEAN.replace("1027", '"1,027"').replace("1461.5", '"1,461.5"'),
    "continental thousands": CONTINENTAL.replace("1027", "1.027").replace("1461", "1.461"),
    "quoted decimal commas": CLEAN.replace("27.9", '"27,9"'),
    "forced text": CLEAN.replace("007", '="007"'),
    "header repeated": CLEAN.replace("b/M", f"{HEADER}\nb/M"),
    "missing as NA": CLEAN.replace("Müller,,,,,,,", "Müller,NA,NA,NA,NA,NA,NA,"),
    "decomposed accents": CLEAN.replace(",Müller", ",Mu\u0308ller"),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_list_reads_the_same_however_it_was_saved(form, tmp_path):
    assert read(tmp_path, SAVED_AS[form]) == expected(tmp_path)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("João Gonçalves", "cp1252"),
        ("Niccolò O’Brien", "cp1252"),
        ("Dvořák Šťastný", "cp1250"),
        ("Иван Петров", "cp1251"),
        ("محمد علي", "cp1256"),
        ("山田太郎", "cp932"),
    ],
)
def test_a_code_page_is_asked_for_and_never_guessed(name, encoding, tmp_path):
    content = ("path,subject\n" + "a.jpg,Ann\n" * 300 + f"b.jpg,{name}\n").encode(encoding)
    with pytest.raises(UnknownEncoding, match=r"list\.csv is not Unicode") as asked:
        read(tmp_path, content)
    assert asked.value.spellings()[encoding] == name and "--" not in str(asked.value)
    assert read(tmp_path, content, encoding)[-1].subject == name


def test_the_sample_shows_the_names_on_which_code_pages_differ(tmp_path):
    rows = "".join(f"a.jpg,{name}\n" for name in ("Józef", "Górski", "Wójcik", "Król", "Wałęsa"))
    with pytest.raises(UnknownEncoding) as asked:
        read(tmp_path, f"path,subject\n{rows}".encode("cp1250"))
    assert asked.value.spellings()["cp1250"] == "Wałęsa, Józef"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
def test_unicode_is_read_as_unicode_whatever_code_page_is_named(encoding, tmp_path):
    content = "path,subject\na.jpg,Nië 山田\n".encode(encoding)
    assert read(tmp_path, content, "cp1250")[0].subject == "Nië 山田"


def test_a_workbook_reads_as_its_author_saw_it(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["A cover sheet"])
    sheet = book.create_sheet()
    for row in (["Suspects"], [], HEADER.upper().replace("NOTE", "note").split(",")):
        sheet.append(row)
    sheet.append(["a\\1.jpg", 7, 27.9, 51.3, 61.8, 51, 45.2, 88.4, "first"])
    sheet["B4"].number_format = "000"
    sheet.append(["a/2.jpg", "François Peña", 1027, 1251, 1461.5, "1251"])
    sheet.append(["b/Müller.jpg", "Müller"])
    book.save(tmp_path / "list.xlsx")
    assert read_source(tmp_path / "list.xlsx") == expected(tmp_path)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("x.jpg,,1,2,3,4", "the subject is empty"),
        (",Ann,1,2,3,4", "the path is empty"),
        ("x.jpg,Ann,1,2,3", "a coordinate is missing"),
        ("x.jpg,Ann,1,2,inf,4", "“inf” is not a number"),
        ("x.jpg,Ann,27,9,51,3,61,8,51,0,,", "10 cells under 9 column names"),
        ("\\\\server\\share\\x.jpg,Ann", "network address"),
    ],
)
def test_a_bad_row_is_named_and_stops_nothing(row, cause, tmp_path):
    *good, bad = read(tmp_path, CLEAN + row)
    assert good == expected(tmp_path)
    with pytest.raises(Refusal, match=f"list.csv, line 5: .*{cause}"):
        bad.read()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (HEADER, "lists no photos"),
        ("file,who\na.jpg,Ann", "does not say which column is the photo and which the person"),
        (CLEAN.replace("left_eye_y", "left_y"), "no column left_eye_y"),
        (CLEAN.replace("note", "Subject"), "two columns named “subject”"),
        (CLEAN.replace("first", '"first'), "line 2: a quotation mark"),
        (CLEAN + "a," * 300, "more than 256 columns"),
        (b"%!PS-1.4\n\xe2\x01\x02", "is not text"),
        (b"PK\3\4 and no more", "not a readable XLSX"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "old or password-protected Excel"),
    ],
)
def test_a_list_that_cannot_be_read_says_why(content, cause, tmp_path):
    with pytest.raises(Refusal, match=f"list.csv.*{cause}"):
        read(tmp_path, content)


def test_a_list_past_the_row_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(spreadsheet, "MAX_ROWS", 3)
    with pytest.raises(Refusal, match="more than 3 rows"):
        read(tmp_path, CLEAN)


def test_a_path_finds_its_file_under_either_spelling_of_an_accent(tmp_path):
    (tmp_path / "Zoe\u0308.jpg").touch()
    assert read(tmp_path, "path,subject\nZoë.jpg,Zoë")[0].path.exists()


def test_exported_text_is_never_a_formula(tmp_path):
    write_csv(tmp_path / "out.csv", ["=a"], [["=1+1", "@x", " -2", "+3", -2.5, None, "a=b"]])
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    assert rows == [["'=a"], ["'=1+1", "'@x", "' -2", "'+3", "-2.5", "", "a=b"]]


TEXT = (
    st.text(st.sampled_from("=+-@'\",;\t\n\r |aé漢0") | st.characters(exclude_categories=["C"]))
    .map(tidy)
    .filter(bool)
)
POINT = st.tuples(*[st.integers(0, 200_000).map(lambda number: number / 100)] * 2)
ENTRY = st.builds(
    ListedPhoto,
    st.sampled_from(["a.jpg", "-b/=c, d.png", "漢/1"]).map(Path),
    TEXT,
    st.none() | st.builds(Landmarks.ordered, POINT, POINT, st.none() | POINT),
    st.dictionaries(st.sampled_from(["note", "=born", "a;b"]), TEXT),
    st.none() | st.integers(1, 9),
    person_id=st.sampled_from(["", "007", "-1"]),
)


@given(st.lists(ENTRY, min_size=1, max_size=4))
def test_an_exported_list_reads_back_unchanged(tmp_path_factory, entries):
    folder = tmp_path_factory.mktemp("export").resolve()
    entries = [replace(entry, path=folder / entry.path) for entry in entries]
    assert write_face_list(folder / "list.csv", iter(entries)) == len(entries)
    assert read_source(folder / "list.csv") == entries


def test_a_placeholder_for_a_name_or_an_id_identifies_nobody(tmp_path):
    rows = "a.jpg,UNKNOWN,\nb.jpg,Unknown male,0000\nc.jpg,Nan,0\nd.jpg,Unknown,0070\n"
    entries = read(tmp_path, "path,subject,person_id\n" + rows)
    said = [(entry.stands_alone, entry.person_id) for entry in entries]
    assert said == [(True, ""), (True, ""), (False, ""), (False, "0070")]
