"""Lists with an office's own headers, and with photos that are not where the cells say."""

import tracemalloc

import pytest

from analyst_app.evidence.lists.columns import ColumnChoice, with_likely
from analyst_app.evidence.lists.options import ReadOptions
from analyst_app.workflows.gallery.preview import preview


def read(folder, text, *named, **options):
    (folder / "list.csv").write_text(text, "utf-8")
    return preview([folder / "list.csv"], ReadOptions(columns=ColumnChoice(named), **options))


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def found(folder, *cells, **options):
    listed = read(folder, "path,subject\n" + "".join(f"{cell},Ann\n" for cell in cells), **options)
    return [
        entry.problem or (entry.path.exists() and entry.path.relative_to(folder).as_posix())
        for entry in listed.entries
    ]


@pytest.mark.parametrize(
    ("titles", "roles"),
    [
        (
            "Photo,ID,Person no.,Name",
            {"path": "Photo", "subject": "Name", "person_id": "Person no."},
        ),
        ("Detainee,Detainee no.", {"subject": "Detainee", "person_id": "Detainee no."}),
        ("Bild,Name,Vorname", {"path": "Bild", "surname": "Name", "given_name": "Vorname"}),
        ("File name,Booking no.,Case no.,Officer name", {"path": "File name"}),
    ],
)
def test_likely_columns_are_proposed(titles, roles):
    assert with_likely({}, titles.split(",")) == roles


def test_a_column_of_photos_is_known_by_its_cells():
    assert with_likely({}, ["Kuka", "Kuva"], [["Ann", "a.JPG"]]) == {"path": "Kuva"}


def test_names_in_two_columns_and_a_birth_date_under_any_title(tmp_path):
    text = "Custody, May\n\nKuva;Suku;Etu;Synt.;Muu\na.jpg;Lee;Ann;1980-01-31;x\n"
    named = {"path": "kuva", "surname": "Suku", "given_name": "Etu", "date_of_birth": "Synt."}
    (entry,) = read(tmp_path, text, *named.items()).entries
    assert (entry.subject, entry.details) == (
        "Ann Lee",
        {"date of birth": "1980-01-31", "Muu": "x"},
    )


def test_a_number_serves_as_a_name_but_a_placeholder_is_no_number(tmp_path):
    listed = read(tmp_path, "path,subject,Person ID\na.jpg,,007\nb.jpg,Ann,N/A\n")
    assert [(e.subject, e.person_id) for e in listed.entries] == [("007", "007"), ("Ann", "")]


def test_joined_lists_may_order_their_columns_differently(tmp_path):
    listed = read(tmp_path, "path,subject\na.jpg,Ann\n\ufeffSubject,Path\nBob,b.jpg\n")
    assert [(e.path.name, e.subject) for e in listed.entries] == [
        ("a.jpg", "Ann"),
        ("b.jpg", "Bob"),
    ]


def test_the_first_person_is_never_taken_for_the_header(tmp_path):
    listed = read(tmp_path, "a.jpg,Ann\nb.jpg,Bob\n", ("path", "a.jpg"), ("subject", "Ann"))
    assert "has no header row" in str(listed.refusals[0]) and not listed.usable


@pytest.mark.parametrize(
    "cell",
    [
        "a.1.jpg",
        "A.1.JPG",
        "a.1",
        r"..\PHOTOS\a.1.jpg",
        r"C:\Mugshots\a.1.jpg",
        r"\\host\x\a.1.jpg",
    ],
)
def test_a_photo_is_found_in_a_folder_beside_the_sheet(cell, tmp_path):
    touch(tmp_path, "photos/a.1.jpg", "photos/a.1.txt", "photos/b.jpg")
    assert found(tmp_path, cell) == ["photos/a.1.jpg"]


def test_an_ambiguous_photo_is_never_picked(tmp_path):
    touch(tmp_path, "2025/a.jpg", "2026/a.jpg", "2026/b.jpg", "2026/b.png")
    by_folder, by_extension, exact = found(tmp_path, "a.jpg", "b", r"D:\x\2026\a.jpg")
    assert "fits 2 files" in by_folder and "fits 2 files" in by_extension
    assert exact == "2026/a.jpg"
    assert found(tmp_path, "a.jpg", photos=tmp_path / "2025") == ["2025/a.jpg"]


def test_a_lost_photo_is_not_replaced_by_another_persons(tmp_path):
    touch(tmp_path, "Bob/1.jpg")
    assert found(tmp_path, "Ann/1.jpg") == [f"{tmp_path / 'Ann/1.jpg'} does not exist."]
    lost, kept = found(tmp_path, r"C:\x\Ann\1.jpg", r"C:\x\Bob\1.jpg")
    assert lost.endswith("does not exist.") and kept == "Bob/1.jpg"


def test_the_analyst_is_told_where_photos_were_found(tmp_path):
    touch(tmp_path, "photos/a.jpg")
    by_name, missing = read(tmp_path, "path,subject\na,Ann\nb,Bob\n").findings.notes
    assert f"{tmp_path / 'photos'} (1)" in by_name and "1 photo of list.csv cannot be" in missing


def test_a_list_that_is_refused_halfway_leaves_none_of_its_rows(tmp_path):
    listed = read(tmp_path, "path,subject\n" + "a.jpg,Ann\n" * 300 + 'b.jpg,"Bob\n')
    assert (listed.usable, listed.people, len(listed.refusals)) == (0, 0, 1)


def test_a_preview_does_not_keep_its_rows_in_memory(tmp_path):
    touch(tmp_path, "a.jpg")
    rows = "".join(f"a.jpg,P{number},{'x' * 5000}\n" for number in range(3000))
    (tmp_path / "list.csv").write_text(f"path,subject,note\n{rows}")
    tracemalloc.start()
    listed = preview([tmp_path / "list.csv"], ReadOptions())
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert listed.summary == "3,000 photos of 3,000 people" and peak < len(rows) * 0.7
    assert listed.entries[-1].subject == "P2999"
