from collections import Counter, defaultdict
from contextlib import nullcontext
from datetime import date
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analyst_app.base.errors import Refusal
from analyst_app.storage import sql
from analyst_app.storage.gallery import Condition, DetailColumn, Gallery
from analyst_app.storage.gallery.details import DetailIndex
from analyst_app.storage.gallery.details.judging import read_slice
from analyst_app.storage.gallery.details.values import simplified
from analyst_app.storage.gallery.ledger import record_columns
from analyst_app.storage.gallery.people.booking import Booking
from analyst_app.storage.sqlite import connect
from analyst_app.workflows.gallery.curate import remove_people
from analyst_app.workflows.gallery.people import edit_record, merge_people
from tests.support.people import enrol, holding, row


def index_of(records, db=None):
    """Over a bare table, in which the first record is person 0's."""
    if db is None:
        db = connect(":memory:")
        db.create([sql.tables.records])
    db.execute("DELETE FROM records")
    for at, details in enumerate(records):
        columns = record_columns(Booking("Ann", details))
        db.run(sql.gallery.INSERT["record"], id=at + 1, person=at, salt="", settled=0, **columns)
    return DetailIndex(SimpleNamespace(read=lambda: nullcontext(db)))


def passing(condition, *values):
    parsed = Condition.parse(condition)
    index = index_of({parsed.column.upper(): value} for value in values)
    return [values[at] for at in index.people([parsed])]


@pytest.mark.parametrize(
    ("condition", "stay", "go"),
    [
        ("Sex=male", ["Male", "M", "männlich", "U", "n/a", "male; female"], ["female", "F", "X"]),
        ("sex = F | x", ["female", "other"], ["male", "M; male"]),
        ("Town=york|Hull", ["YORK", "hull", "-", "Leeds; York"], ["New York", "Leeds"]),
        ("Height>=180", ["180", "180,5", "1.82 m", "175-185", "tall"], ["179.9", "170 cm", "99"]),
        ("Height<180", ["179", "175-185", "5'11\""], ["180", "1 800"]),
        ("Height=180", ["180.0", "180 cm"], ["18", "1800"]),
        ("Fine>1000", ["1,234", "1.234,50"], ["999,99", "0,999"]),
        (
            "born<1980-01-01",
            ["31/12/1979", "Dec 31, 1979", "19791231", "1.1.79", "1979", "00000000", "c. 1990"],
            ["1980-01-01", "01/01/1980", "1980", "2. März 1994", "1994-11-30T00:00:00"],
        ),
        ("born<1980-03-01", ["02/03/1980", "03/02/1980", "1980"], ["13/03/1980", "04/05/1980"]),
        ("born>1980", ["1981-01-01", "1900-01-01"], ["1980-12-31", "19800505"]),
        ("born=1980", ["1980-12-31", "May 1980"], ["1981-01-01"]),
        ("Booked>=5 May 2020", ["2020-05-05", "06/04/2020"], ["2020-05-04"]),
    ],
)
def test_only_a_value_that_surely_fails_is_left_out(condition, stay, go):
    assert passing(condition, *stay, *go) == stay


@given(st.dates(date(1902, 1, 1), date(2098, 12, 31)), st.data())
def test_no_spelling_of_a_date_excludes_its_own_day(day, data):
    styles = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%Y%m%d", "%d%m%Y", "%d-%b-%y"]
    spelt = day.strftime(data.draw(st.sampled_from(styles)))
    for operator in ("=", "<=", ">="):
        assert passing(f"born{operator}{day}", spelt) == [spelt]


@given(st.text(max_size=12), st.sampled_from(["born<1980", "Height>=1", "Sex=f", "Town=x"]))
def test_any_value_can_be_judged(value, condition):
    assert passing(condition, value) in ([], [value])
    assert str(Condition.parse(condition)) == condition


@pytest.mark.parametrize("text", ["Sex", "=male", "Sex=", "Sex!=male", "a<>1", "a>tall", "a<1|2"])
def test_what_is_no_condition_is_refused(text):
    with pytest.raises(Refusal, match=r"not a condition|needs one number"):
        Condition.parse(text)


def test_a_person_passes_if_one_record_could_meet_every_condition():
    rows = (
        row(0, "Di", "1", Sex="male", Height="170"),
        row(1, "Di", "1", Sex="female", Height="190"),
        row(2, "Cy", Sex="male", Height="170"),
        row(3, "Cy", Sex="male", Height="181"),
        row(4, "Bo"),
    )
    conditions = [Condition.parse("sex=MALE"), Condition.parse("Height>=180")]
    with holding(*rows) as gallery:
        assert gallery.details().people(conditions).tolist() == [2, 3]
        assert gallery.details() is gallery.details()
        enrol(gallery, row(5, "Al", Sex="M"))
        assert gallery.matching("", conditions).tolist() == [4, 3, 2]
        assert gallery.matching("cy", conditions).tolist() == [2]
        sex, height = gallery.details().columns()
        assert (sex.kind, sex.common[0], height.kind) == ("sex", ("male", 3), "number")
        with pytest.raises(Refusal, match=r"no detail named “Age”.*“Sex”, “Height”"):
            gallery.details().people([Condition.parse("Age>3")])


@pytest.fixture(params=["folder", "server"])
def db(request, tmp_path):
    """In a transaction that is never committed."""
    place = request.getfixturevalue("server").database() if request.param == "server" else tmp_path
    with Gallery.create(place) as gallery, gallery.database.glance() as db:
        if gallery.shared:
            db.execute("BEGIN")
        yield db


def test_both_stores_filter_and_count_any_text(db, monkeypatch):
    monkeypatch.setattr("analyst_app.storage.gallery.details.index._SLICE", 3)
    monkeypatch.setattr("analyst_app.storage.gallery.details.columns._COUNTED_AT_ONCE", 3)
    odd = ["", "\0", "\\u0000", '"', '\\"', "~", "~n", "\uffff0", "%", "$.a[0]", "É", "e", " E"]
    text = st.lists(st.sampled_from(odd), max_size=2).map("".join)

    @settings(max_examples=40)
    @given(st.lists(st.dictionaries(text, text.map("x{}".format), max_size=3), max_size=7))
    def agrees(records):
        index, columns = index_of(records, db), defaultdict(list)
        for at, details in enumerate(records):
            for title, value in details.items():
                columns[simplified(title)].append((at, title, value, simplified(value)))
        for column, cells in zip(index.columns(), columns.values(), strict=True):
            having, titles, values, keys = zip(*cells, strict=True)
            common = [(values[keys.index(key)], n) for key, n in Counter(keys).most_common(20)]
            assert column == DetailColumn(titles[0], "text", len(cells), tuple(common))
            failing = set(having) - {at for at, *_, key in cells if key == keys[-1]}
            people = index.people([Condition(titles[-1], "=", (values[-1],))])
            assert people.tolist() == [at for at in range(len(records)) if at not in failing]

    agrees()


def test_the_kind_of_a_column_does_not_depend_on_the_order_of_enrolment(db, monkeypatch):
    monkeypatch.setattr("analyst_app.storage.gallery.details.columns._SAMPLED", 1)
    records = [{"Size": "12"}, {"SIZE": "large"}, {"Other": "1"}, {"size ": "2020-02-02"}]
    kinds = {
        simplified(column.title) + column.kind
        for turn in range(4)
        for column in index_of(records[turn:] + records[:turn], db).columns()
    }
    assert len(kinds) == 2


def test_a_large_columns_kind_is_that_of_its_lowest_keys(db, monkeypatch):
    """Whether it is in most records, where the first guess finds those, or in few."""
    monkeypatch.setattr("analyst_app.storage.gallery.details.columns._SAMPLED", 1)
    records = [{"Size": str(n) if n % 2 else f"s{n}"} for n in range(60)]
    records[7]["Rare"] = "7"
    lowest = min(records, key=lambda details: Booking("Ann", details).content_key)
    kinds = ["number" if lowest["Size"].isdecimal() else "text", "number"]
    assert [column.kind for column in index_of(records, db).columns()] == kinds


def test_counting_forgets_only_the_rarest_of_too_many_values(monkeypatch):
    monkeypatch.setattr("analyst_app.storage.gallery.details.columns._MOST_COUNTED", 4)
    monkeypatch.setattr("analyst_app.storage.gallery.details.columns._COUNTED_AT_ONCE", 6)
    (column,) = index_of({"Town": f"T{n}" if n % 3 else "York"} for n in range(60)).columns()
    assert (column.records, column.common[0]) == (60, ("York", 20)) and len(column.common) < 9


@pytest.fixture
def judged(monkeypatch):
    """How many records each statement of a filter has read."""
    counts = []

    def counted(*arguments):
        records = read_slice(*arguments)
        counts.append(len(records.people))
        return records

    monkeypatch.setattr("analyst_app.storage.gallery.details.index.read_slice", counted)
    return counts


@pytest.fixture(params=["folder", "server"])
def towns(request, tmp_path):
    """Of its four people, the second and the fourth are from York."""
    place = request.getfixturevalue("server").database() if request.param == "server" else tmp_path
    with Gallery.create(place) as gallery:
        enrol(gallery, *(row(n, f"N{n}", Town=("Hull", "York")[n % 2]) for n in range(4)))
        yield gallery


def people_of(gallery, condition):
    return gallery.details().people([Condition.parse(condition)]).tolist()


def test_only_a_folder_keeps_a_column_for_the_next_filter(towns, judged):
    assert (people_of(towns, "Town=York"), people_of(towns, "Town=Hull")) == ([2, 4], [1, 3])
    assert judged == ([4, 4] if towns.shared else [4])


def test_after_bookings_a_filter_reads_only_those(towns, judged):
    people_of(towns, "Town=York")
    for number, town in enumerate(("York", "Hull"), 4):
        enrol(towns, row(number, f"N{number}", Town=town))
        towns.details()
    assert (people_of(towns, "Town=York"), judged) == ([2, 4, 5], [4, 2])


@pytest.mark.parametrize(
    ("change", "passing"),
    [
        (lambda it: edit_record(it, 1, "N0", {"Town": "York"}), [1, 2, 4]),
        (lambda it: merge_people(it, 1, [2]), [1, 4]),
        (lambda it: remove_people(it, [2]), [4]),
        (lambda it: enrol(it, row(4, "N4", TOWN="Hull")), [2, 4]),
    ],
    ids=["edit", "merge", "erase", "another spelling of the title"],
)
def test_a_filter_follows_any_other_change(towns, change, passing):
    people_of(towns, "Town=York")
    change(towns)
    assert people_of(towns, "Town=York") == passing


def test_bookings_that_change_a_columns_kind_have_everybody_judged_again(towns):
    assert people_of(towns, "Town=7") == []
    enrol(towns, *(row(n, f"N{n}", Town=str(n)) for n in range(4, 9)))
    assert people_of(towns, "Town=7") == [1, 2, 3, 4, 8]  # A word may be any number.
