"""The probe's views, how many of them were searched, and the way to insist on all."""

from PySide6.QtWidgets import QWidget

from analyst_app.base.wording import counted
from analyst_app.session import Session
from analyst_app.session.search import SearchState
from analyst_app.ui.views.search.probe.view_strip import ViewStrip
from analyst_app.ui.widgets.controls import action, button, tool_button
from analyst_app.ui.widgets.layout import column, holder, row
from analyst_app.ui.widgets.listening import listen
from analyst_app.ui.widgets.text import ElidedLabel, label


class PooledViews(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        probe, search = self._probe, self._search = session.probe, session.search
        self.strip = ViewStrip(probe, search)
        self.remove = action(self, "Remove this view", probe.remove, "Ctrl+Shift+K", "remove")
        self.pool_all = action(self, "Pool views that disagree", self._insist, "Ctrl+Shift+P")
        self.pool_all.setCheckable(True)
        self.count = label(role="caption")
        self.insist = button("", self.pool_all.trigger, role="link")
        self._doubt = ElidedLabel(role="warning")
        self._doubted = holder(row(self._doubt, self.insist, grow=self._doubt))
        views = row(self.strip, self.count, tool_button(self.remove), grow=self.strip)
        self.setLayout(column(views, self._doubted, gap=0))
        listen(self._refresh, probe.changed, search.state_changed)
        self._doubted.hide()
        self._refresh()

    def _insist(self) -> None:
        self._search.set_options(pool_all=self.pool_all.isChecked())

    def _refresh(self) -> None:
        probe, search = self._probe, self._search
        pooled, doubted = search.options.pool_all, search.disagreeing
        self.setHidden(len(probe.drafts) < 2)
        self.strip.refresh()
        searched = len(probe.views) - (0 if pooled else len(doubted))
        self.count.setText(f"{counted(searched, 'view')}\nsearched")
        self.remove.setEnabled(bool(probe.drafts))
        self.pool_all.setEnabled(pooled or bool(doubted))
        self.pool_all.setChecked(pooled)
        self._doubt.setText(
            f"{counted(len(doubted), 'view')} may show somebody else." if doubted else ""
        )
        self.insist.setText("Leave out" if pooled else "Pool anyway")
        # The line stays while a search runs, or the photo would shift under the analyst's hand.
        if doubted or search.state is not SearchState.RUNNING:
            self._doubted.setVisible(bool(doubted))
        self._doubted.setEnabled(bool(doubted))
