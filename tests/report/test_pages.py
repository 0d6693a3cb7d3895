from hypothesis import given
from hypothesis import strategies as st

from analyst_app.base.progress import silent
from analyst_app.report.pages import BOTTOM, TOP, Margins, Pages
from analyst_app.report.text_layout import BODY, TextLines


@given(
    st.text("ab \n😀王م\u200b\u202e\x00\udce9", max_size=200), st.floats(1, 80), st.integers(1, 3)
)
def test_any_text_is_cut_to_its_lines(qapp, text, width, most):
    lines = TextLines(text, BODY, width, most)
    assert lines.count <= most
    assert lines.cut == (TextLines(text, BODY, width).count > most)


@given(st.lists(st.integers(1, 130), min_size=1, max_size=6))
def test_rows_of_any_height_stay_within_the_pages(qapp, heights):
    pages = Pages(Margins("", "", ""), silent)
    for height in heights:
        pages.facts([("Label", "line\n" * height)])
        assert TOP < pages.y <= BOTTOM + 2.1
    assert pages.number >= sum(heights) * BODY.leading / (BOTTOM - TOP)


def test_a_letter_that_no_font_has_is_noticed(qapp):
    assert TextLines("a \U0003fffd", BODY, 100).lacks_letters
    assert not TextLines("Jos\u00e9\nnext", BODY, 100).lacks_letters
