"""What the networks that are not installed would add, and one button that installs them."""

from analyst_app.base.progress import Progress
from analyst_app.session import Session
from analyst_app.storage.networks import Published
from analyst_app.ui import theme
from analyst_app.ui.views.common import commands
from analyst_app.ui.views.common.networks_dialog import CHANGING, GAINS
from analyst_app.ui.widgets.controls import button
from analyst_app.ui.widgets.layout import Card, column, row
from analyst_app.ui.widgets.listening import listen
from analyst_app.ui.widgets.notices import Banner
from analyst_app.ui.widgets.text import label
from analyst_app.workflows import network_setup

_LOOKING = "lacking networks"


class NetworkOffer(Card):
    """Hidden while nothing is lacking."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._lacking: list[Published] = []
        self.gains, self._terms = label(wrap=True), label(role="caption", wrap=True)
        self.problem = Banner()
        self.install = button("", self._install, "download")
        files = button(
            "Add from files…", lambda: commands.show_networks(session, self), role="link"
        )
        heading = label("Find more people with face networks", "heading")
        words = column(heading, self.gains, self._terms, gap=2)
        buttons = column(None, self.install, files, None, gap=2)
        self.body.addLayout(row(words, buttons, grow=words, gap=theme.MARGIN))
        self.body.addWidget(self.problem)
        self.body.setContentsMargins(18, 14, 18, 14)
        self.hide()
        listen(self._follow_jobs, session.jobs.changed)

    def refresh(self) -> None:
        # A damaged list of networks is reported by whatever needs one.
        self._session.jobs.start(
            "", lambda _: network_setup.lacking(), self._show, lambda _: self.hide(), key=_LOOKING
        )

    def _show(self, lacking: list[Published]) -> None:
        self._lacking = lacking
        names = [source.network.name for source in lacking]
        self.gains.setText("\n".join(f"{name}: {GAINS[name]}" for name in names))
        self._terms.setText(
            f"Installing downloads {sum(source.size for source in lacking) / 1e6:.1f} MB from the "
            "Hugging Face hub, once, and sends nothing of yours."
        )
        self.install.setText(f"Install {' and '.join(names)}")
        self.setVisible(bool(lacking))

    def _install(self) -> None:
        session, wanted = self._session, self._lacking

        def work(progress: Progress) -> None:
            for source in wanted:
                network_setup.download(source, progress)

        def done(_: None) -> None:
            session.report("Installed. Each gallery is brought up to date when it is used.", "info")

        self.problem.say("")
        session.jobs.start(
            "Installing", work, done, self._fail, key=CHANGING, ended=session.networks_changed
        )

    def _fail(self, message: str) -> None:
        self.problem.say(message, "error")
        if not self.isVisible():
            self._session.report(message)

    def _follow_jobs(self) -> None:
        """The Networks dialog changes them under the same key."""
        changing = any(job.key == CHANGING for job in self._session.jobs.shown)
        ended = not (changing or self.install.isEnabled())
        self.install.setEnabled(not changing)
        if ended:
            self.refresh()
