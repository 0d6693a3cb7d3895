"""Open a gallery on a server, or set one up in an empty database."""

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from analyst_app.base.progress import Progress
from analyst_app.session import Session
from analyst_app.storage.gallery import Gallery, ServerAddress
from analyst_app.storage.server.address import FORM
from analyst_app.ui.widgets import preferences
from analyst_app.ui.widgets.form import FormDialog
from analyst_app.workflows.gallery.creation import connect_to_gallery

_CONNECTING = "connect"
_ADVICE = (
    "Whoever runs your laboratory’s server can give you its address. A password is kept in this "
    "computer’s keyring and nowhere else, so you need type it only once."
)


class ServerDialog(FormDialog):
    """It stays open until the gallery is, so a mistake loses no typing."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent, "Open a gallery on a server", _ADVICE, "Open")
        self._session = session
        known = (each for each in preferences.recent("gallery") if isinstance(each, ServerAddress))
        self.address = self.line("Address", str(next(known, "")))
        self.address.setPlaceholderText(FORM)
        self.password = self.line("Password", required=False)
        self.password.setEchoMode(QLineEdit.EchoMode.Password)
        self.set_up = QCheckBox("If the database is empty, set up a new gallery in it")
        self.rows.addRow("", self.set_up)
        self.rejected.connect(lambda: session.jobs.cancel(_CONNECTING))
        self.resize(620, 340)  # With room for the reason of a failure.
        self.ask(self._connect, stay=True)

    def _connect(self) -> None:
        url, password, set_up = self.text("Address"), self.password.text(), self.set_up.isChecked()

        def connect(progress: Progress) -> tuple[Gallery, str]:
            return connect_to_gallery(ServerAddress.parse(url), password, set_up, progress)

        self.problem.clear()
        self.agree.setEnabled(False)
        self._session.jobs.start("Connecting", connect, self._opened, self._failed, key=_CONNECTING)

    def _opened(self, connected: tuple[Gallery, str]) -> None:
        gallery, warning = connected
        self._session.gallery.adopt(gallery)
        if warning:
            self._session.report(warning, "warning")
        self.accept()

    def _failed(self, problem: str) -> None:
        self.problem.setText(problem)
        self.agree.setEnabled(True)
