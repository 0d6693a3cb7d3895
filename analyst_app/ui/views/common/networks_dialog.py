"""Install, choose and remove the optional networks."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialog, QProgressBar, QPushButton, QWidget
from shiboken6 import isValid

from analyst_app.base.progress import Progress
from analyst_app.session import Session
from analyst_app.storage import networks
from analyst_app.ui import theme
from analyst_app.ui.widgets import dialogs
from analyst_app.ui.widgets.controls import button
from analyst_app.ui.widgets.layout import Card, column, holder, row, scrolling
from analyst_app.ui.widgets.listening import listen
from analyst_app.ui.widgets.notices import Banner
from analyst_app.ui.widgets.text import ElidedLabel, label, tooltip
from analyst_app.workflows import network_setup
from analyst_app.workflows.network_setup import Setup, Status

CHANGING, _LISTING = "changing networks", "listing networks"
_INTRODUCTION = (
    "Everything works without these networks, and works much better with them. Download asks the "
    "Hugging Face hub for one file and sends nothing of yours. On a machine with no connection, "
    "add files that were fetched elsewhere."
)
GAINS = {
    "YuNet": "Finds small, turned and badly lit faces that the built-in detector misses.",
    "SFace": "Ranks the right person first far more often, above all in turned or poor photos.",
}
_STATE_ROLES = {network_setup.IN_USE: "accent", network_setup.DAMAGED: "error"}


class NetworksDialog(QDialog):
    """A job goes on in the status bar if the dialog is closed."""

    def __init__(self, session: Session, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Networks")
        self.resize(720, 500)
        self._session = session
        self._list = scrolling(QWidget())
        self.banner = Banner()
        self._bar = QProgressBar(textVisible=False)
        self._stage = label(role="muted")
        cancel = _button("Cancel", partial(session.jobs.cancel, CHANGING))
        self._working = holder(row(self._stage, self._bar, cancel, grow=self._bar))
        self._adding = holder(
            row(
                _button("Add &file…", self._choose_file, "add", "YuNet, SFace or another network"),
                _button("Add from f&older…", self._choose_folder, "open", "YuNet and SFace"),
            )
        )
        close = button("Close", self.reject)
        close.setDefault(True)
        parts = (label(_INTRODUCTION, "muted", wrap=True), self._list, self.banner, self._working)
        footer = row(self._adding, None, close)
        self.setLayout(column(*parts, footer, grow=self._list, margin=16, gap=theme.MARGIN))
        self._poll = QTimer(self, interval=100)
        self._poll.timeout.connect(self._show_progress)
        self._changing = False
        listen(self._follow_jobs, session.jobs.changed)
        self._follow_jobs()
        self._refresh()

    def _refresh(self) -> None:
        jobs = self._session.jobs
        jobs.start("", lambda _: network_setup.statuses(), self._show, self._fail, key=_LISTING)

    def _show(self, statuses: list[Status]) -> None:
        self._list.setWidget(holder(column(*map(self._card, statuses), None)))

    def _card(self, status: Status) -> Card:
        network, source = status.network, status.published
        if source:
            gain = GAINS[network.name]
            facts = f"{source.size / 1e6:.1f} MB · {source.licence} licence · {source.repository}"
        else:
            gain = "Your own network for the embedding method."
            facts = f"Preset {network.preset} · SHA-256 {network.sha256[:16]}…"
        caption = ElidedLabel(facts, "caption")
        caption.setToolTip(tooltip(f"SHA-256 {network.sha256}"))
        words = column(ElidedLabel(network.name, "heading"), label(gain, wrap=True), caption, gap=2)
        state = label(status.state, _STATE_ROLES.get(status.state, "muted"))
        card = Card()
        card.body.addLayout(row(words, state, *self._buttons(status), grow=words, gap=theme.MARGIN))
        return card

    def _buttons(self, status: Status) -> list[QPushButton]:
        network, made = status.network, []
        if status.published and status.state in (network_setup.ABSENT, network_setup.DAMAGED):
            fetch = partial(network_setup.download, status.published)
            start = partial(self._change, f"Downloading {network.name}", fetch)
            made.append(_button("Download", start, "download"))
        if status.state in (network_setup.SPARE, network_setup.UNTESTED):
            text = "Use" if status.state == network_setup.SPARE else "Test and use"
            start = partial(self._change, "Changing network", partial(network_setup.use, network))
            made.append(_button(text, start, "check", "Galleries update their templates to match"))
        if status.state != network_setup.ABSENT:
            made.append(_button("Remove", partial(self._remove, network), "remove"))
        for each in made:
            each.setAccessibleName(f"{each.text()} {network.name}")
        return made

    def _choose_file(self) -> None:
        path = dialogs.open_file(self, "Add a network", f"Networks (*.onnx);;{dialogs.ANY_FILE}")
        if path:
            self._add(path)

    def _choose_folder(self) -> None:
        if folder := dialogs.open_folder(self, "The folder that holds YuNet or SFace"):
            self._add(folder)

    def _add(self, path: Path) -> None:
        self._change("Installing the network", partial(network_setup.add, path, None))

    def _remove(self, network: networks.Installed) -> None:
        question = f"Remove {network.name} from this machine? To use it again, install it again."
        if dialogs.confirm(self, "Remove network", question, "Remove"):
            self._change("Removing the network", lambda _: networks.remove(network))

    def _change(self, title: str, work: Callable[[Progress], object]) -> None:
        self.banner.say("")
        session = self._session

        def fail(message: str) -> None:
            (self._fail if isValid(self) else session.report)(message)

        def done(result: object) -> None:
            if isinstance(result, Setup) and result.warning:
                fail(result.warning)

        # On `ended`, since a job may be cancelled, or fail, after it has changed something.
        session.jobs.start(title, work, done, fail, key=CHANGING, ended=session.networks_changed)

    def _fail(self, message: str) -> None:
        self.banner.say(message, "error")

    def _follow_jobs(self) -> None:
        changing = any(job.key == CHANGING for job in self._session.jobs.shown)
        self._working.setVisible(changing)
        self._list.setEnabled(not changing)
        self._adding.setEnabled(not changing)
        was_changing, self._changing = self._changing, changing
        if changing:
            self._show_progress()
            self._poll.start()
        elif was_changing:
            self._poll.stop()
            self._refresh()

    def _show_progress(self) -> None:
        for job in self._session.jobs.shown:
            if job.key == CHANGING:
                self._stage.setText(job.title)
                self._bar.setRange(0, job.status[2])
                self._bar.setValue(job.status[1])


def _button(text: str, run: Callable[[], object], icon: str = "", tip: str = "") -> QPushButton:
    made = button(text, run, icon, tip=tip)
    made.setAutoDefault(False)
    return made
