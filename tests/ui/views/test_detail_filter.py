import pytest
from PySide6.QtWidgets import QApplication

from analyst_app.storage.gallery import Condition, DetailColumn
from analyst_app.ui.views.common.filter import DetailFilter

COLUMNS = [
    DetailColumn("Town", "text", 3, (("York", 2), ("R&D", 1))),
    DetailColumn("born", "date", 3, (("1980-02-03", 3),)),
    DetailColumn("Height", "number", 3, (("180", 3),)),
]


@pytest.fixture
def details(qtbot):
    made = DetailFilter()
    qtbot.addWidget(made)
    assert not made.edit.isEnabled()
    made.set_columns(COLUMNS)
    made.heard = []
    made.changed.connect(made.heard.append)
    return made


def opened(details):
    details.edit.trigger()
    return QApplication.activeModalWidget()


def test_values_and_a_range_become_conditions_and_come_back_the_same(details):
    dialog = opened(details)
    born, town, _untouched = dialog.lines[0], dialog.add_line(), dialog.add_line()
    town.common.aboutToShow.emit()
    for entry in town.common.actions():
        entry.trigger()
    born.value.setText("1970")
    born.upper.setText("1980-06-30")
    dialog.save()
    wanted = tuple(map(Condition.parse, ["born>=1970", "born<=1980-06-30", "Town=York|R&D"]))
    assert details.summary.text() == "born ≥ 1970, born ≤ 1980-06-30, Town = York or R&D"
    opened(details).save()
    details.reset.trigger()
    assert details.heard == [wanted, ()]


@pytest.mark.parametrize(
    ("low", "high", "cause"),
    [("soon", "", "one date"), ("1990", "1980", "ends before"), ("180", "", "holds dates")],
)
def test_a_range_that_cannot_be_meant_is_refused(details, low, high, cause):
    dialog = opened(details)
    born = dialog.lines[0]
    born.value.setText(low)
    born.upper.setText(high)
    dialog.save()
    assert cause in dialog.problem.text() and details.heard == []
    dialog.reject()
