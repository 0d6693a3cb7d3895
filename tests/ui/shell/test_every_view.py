"""Rules that hold in every view, checked with a search, a case and a validation on screen."""

from collections import Counter

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QAction, QKeySequence, QTextDocumentFragment
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QLabel,
    QScrollBar,
    QTabBar,
    QWidget,
)

from analyst_app.storage.case import Case, records
from analyst_app.storage.case.vocabulary import Outcome
from analyst_app.ui.shell.pages import PAGES
from analyst_app.ui.shell.rail import Rail
from analyst_app.workflows.search.score_text import score_text
from tests.support import drawn

MARKUP = "<b>x</b>&y"
ROLES = (
    Qt.ItemDataRole.DisplayRole,
    Qt.ItemDataRole.ToolTipRole,
    Qt.ItemDataRole.AccessibleTextRole,
)


@pytest.fixture
def busy(searched, tmp_path):
    session, window = searched.session, searched.window
    with session.gallery.current.edit() as editor:
        editor.people.edit_record(session.candidates.selected.person_id, MARKUP, {"Alias": MARKUP})
    session.gallery.recount()
    searched.wait()
    session.adopt_case(Case.create(tmp_path / "case", "7", "Examiner", "A reason"), take_probe=True)
    window.show_view("compare")
    searched.wait()
    judging = window.view("compare").findings.judging
    session.case.record(lambda case: judging.decide(case, Outcome.LEAD, "A scar"))
    window.show_view("validate")
    validate = window.view("validate")
    validate.form.gallery.set_path(drawn.save_list(tmp_path / "list.csv", 4, (0, 1)))
    validate.form.probe_source.setCurrentIndex(1)
    validate.form.tick_all(False)
    validate.form.methods["pca"].setChecked(True)
    validate.run()
    searched.wait()
    return searched


def screens(analyst):
    """The widgets in sight, for each tab of each view."""
    window = analyst.window

    def in_sight():
        analyst.wait()
        return [each for each in window.findChildren(QWidget) if each.isVisible()]

    for name in PAGES:
        window.show_view(name)
        yield name, in_sight()
        if name in ("search", "evidence", "gallery", "case"):
            for bar in filter(QWidget.isVisible, window.view(name).findChildren(QTabBar)):
                for index in reversed(range(bar.count())):
                    bar.setCurrentIndex(index)
                    yield name, in_sight()


def words(widget):
    """All that a widget can show or speak, with its tooltips as they would be rendered."""
    said = [widget.accessibleName(), widget.accessibleDescription(), getattr(widget, "caption", "")]
    tips = [widget.toolTip()]
    if isinstance(widget, QLabel | QAbstractButton):
        said.append(widget.text())
    if isinstance(widget, QAbstractItemView):
        model = widget.model()
        for row in range(model.rowCount()):
            for column in range(20):
                if model.hasIndex(row, column):
                    text, tip, spoken = (model.index(row, column).data(role) for role in ROLES)
                    said += [text, spoken]
                    tips.append(tip)
    said += [QTextDocumentFragment.fromHtml(tip).toPlainText() for tip in tips if tip]
    return [text for text in said if isinstance(text, str) and text]


def unnamed(widgets):
    def name(widget):
        owner = widget.parentWidget() if widget.parentWidget().focusProxy() is widget else widget
        spoken = QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)
        return spoken or widget.accessibleName() or owner.accessibleName()

    tabbed = (each for each in widgets if each.focusPolicy() & Qt.FocusPolicy.TabFocus)
    return [each for each in tabbed if not (each.focusProxy() or name(each))]


def shortcuts(window):
    menus = window.menuBar().actions()
    live = [
        each for each in window.findChildren(QAction) if each.isVisible() and is_live(each, menus)
    ]
    keys = [each.shortcut() for each in live] + [QKeySequence.mnemonic(m.text()) for m in menus]
    return Counter(key.toString() for key in keys if not key.isEmpty())


def is_live(action, menus):
    holders = action.associatedObjects()
    return any(menu.menu() in holders for menu in menus) or any(
        isinstance(each, QWidget) and each.isVisible() for each in holders
    )


def out_of_reach(analyst, widgets):
    """The controls that Tab never stops at."""
    wanted = {
        each
        for each in widgets
        if each.isEnabled()
        and each.focusPolicy() != Qt.FocusPolicy.NoFocus
        and not (each.focusProxy() or isinstance(each, QLabel | QScrollBar))
    }
    for _ in range(2 * len(wanted)):
        analyst.keys("Tab")
        wanted.discard(analyst.window.focusWidget())
    # The rail's buttons are one stop: the arrow keys move among them.
    return wanted - set(analyst.window.findChild(Rail).children())


def test_every_control_is_named_and_works_by_keyboard(busy):
    faults = []
    for view, widgets in screens(busy):
        faults += [(view, "unnamed", each) for each in unnamed(widgets)]
        faults += [(view, "unreachable", each) for each in out_of_reach(busy, widgets)]
        faults += [(view, "ambiguous", key) for key, n in shortcuts(busy.window).items() if n > 1]
    assert faults == []


def test_names_stay_text_and_blind_review_hides_them(busy):
    named = set()
    for view, widgets in screens(busy):
        for widget in widgets:
            if isinstance(widget, QLabel) and "<b>" in widget.text():
                assert widget.textFormat() == Qt.TextFormat.PlainText
            for text in words(widget):
                assert "x&y" not in text, (view, widget)
                named |= {view} if MARKUP in text else set()
    assert named >= {"search", "gallery", "eigenfaces", "gabor", "compare", "case"}

    candidates = busy.session.search.result.candidates
    secrets = [each.subject for each in candidates] + ["rank 1", "Rank 1", "#1"]
    secrets += [score_text(score) for each in candidates for score in each.scores.values()]
    busy.session.review.set_blind(True)
    probe = busy.session.probe.current.picture.origin.label
    for view, widgets in screens(busy):
        said = "\n".join(text for each in widgets for text in words(each)).replace(probe, "")
        assert [secret for secret in secrets if secret in said] == [], view
    case = busy.window.view("case")
    assert not (case.report.isEnabled() or case.bundle.isEnabled())


def test_blind_review_hides_a_view_that_is_not_known_to_be_safe_with_its_actions(searched):
    window = searched.window
    for name in ("gallery", "validate"):
        window.show_view(name)
        for blind in (True, False):
            searched.keys("Ctrl+B")
            assert window.view(name).isHidden() == (not window.menus.page.actions()) == blind


def test_a_validation_is_attached_to_the_case(busy):
    busy.keys("Ctrl+Shift+A")
    busy.wait()
    (attached,) = busy.session.case.current.history.every(records.Validation)
    assert attached.record.rows[0][0] == "Broad shading"
    busy.window.show_view("case")
    assert busy.window.view("case").sidebar.validation.text() == "1 set attached"
