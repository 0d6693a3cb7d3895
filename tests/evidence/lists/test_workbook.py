"""A workbook is read as its author saw it."""

from datetime import datetime, time, timedelta

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analyst_app.evidence.lists.number_formats import shown
from analyst_app.evidence.lists.options import ReadOptions
from analyst_app.evidence.lists.sources import read_source
from analyst_app.workflows.gallery.preview import preview

BORN = datetime(1961, 2, 3)


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (7, "000", "007"),
        (123, r"\A00000", "A00123"),
        (123456789, "000-00-0000", "123-45-6789"),
        (1234567890123456, "General", "1234567890123456"),
        (0.1 + 0.2, "General", "0.3"),
        (-5, "General", "-5"),
        (12, '"No. "General', "No. 12"),
        (12, "@", "12"),
        ("12", '"P-"@', "P-12"),
        (180, '0" cm"', "180 cm"),
        (1.805, "0.00", "1.81"),
        (0.5, "#.0#", ".5"),
        (1234567.891, "#,##0.00", "1,234,567.89"),
        (1234567, '0.0,,"M"', "1.2M"),
        (0.256, "0%", "26%"),
        (-1234, "#,##0_);[Red](#,##0)", "(1,234)"),
        (0, '0;-0;"none"', "none"),
        (5, "[$€-407] 0.00", "€ 5.00"),
        (2125551234, "[<=9999999]###-####;(###) ###-####", "(212) 555-1234"),
        (True, "General", "TRUE"),
        (BORN, "d mmm yyyy", "3 Feb 1961"),
        (BORN, r"[$-F800]dddd\,\ mmmm\ dd\,\ yyyy", "Friday, February 03, 1961"),
        (BORN, "yyyymmdd", "19610203"),
        (BORN, "d-mmm", "3-Feb"),
        (BORN.replace(hour=14, minute=5), "yyyy-mm-dd hh:mm", "1961-02-03 14:05"),
        (time(14, 5), "h:mm AM/PM", "2:05 PM"),
        (timedelta(hours=30), "[h]:mm:ss", "30:00:00"),
    ],
)
def test_a_cell_reads_as_excel_shows_it(value, number_format, text):
    assert shown(value, number_format) == text


@pytest.mark.parametrize("number_format", ["mm-dd-yy", "dd/mm/yyyy", "d-mmm-yy", "General"])
def test_a_date_keeps_its_century_and_its_month(number_format):
    assert shown(BORN, number_format) == "1961-02-03"


@given(
    st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.datetimes() | st.times(),
    st.text('0#?.,%;@"\\_*[]<=$-/ ymdhsE+', max_size=12),
)
def test_any_format_gives_text(value, number_format):
    assert isinstance(shown(value, number_format), str)


def test_every_sheet_is_read_with_its_formats_and_merged_cells(inputs):
    entries = read_source(inputs / "lists/bookings.xlsx")
    subjects = ["A00123", "B00123", "00-0123", "00123", "Name C", "Name C"]
    assert [entry.subject for entry in entries] == subjects
    assert entries[-1].source == "bookings.xlsx, sheet 2026"


def test_sheets_that_are_left_out_are_named_and_points_are_not_rounded(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["A cover sheet"])
    for name in ("Old", "New"):
        sheet = book.create_sheet(name)
        sheet.append(["path", "subject", "right_eye_x", "right_eye_y", "left_eye_x", "left_eye_y"])
        sheet.append(["a.jpg", name, 1.234, 5, 20, 5, None, "a note in the margin"])
        sheet["C2"].number_format = "0"
    book["Old"].sheet_state = "hidden"
    book.save(tmp_path / "list.xlsx")
    (tmp_path / "a.jpg").touch()
    listed = preview([tmp_path / "list.xlsx"], ReadOptions())
    (entry,) = listed.entries
    assert (entry.subject, entry.landmarks.right_eye) == ("New", (1.234, 5))
    hidden, cover = listed.findings.notes
    assert "sheet Old is hidden" in hidden and "sheet Sheet does not say" in cover
