"""The Duplicates tab: each suspect side by side, for the analyst to say one person or two."""

from dataclasses import dataclass, field, replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QStackedWidget, QWidget

from analyst_app.session import Session
from analyst_app.storage.gallery import Gallery
from analyst_app.ui.views.gallery import edits
from analyst_app.ui.views.gallery.listings import thumbnail
from analyst_app.ui.views.gallery.people.sheet import PersonSheet
from analyst_app.ui.widgets.controls import action, action_button, allow
from analyst_app.ui.widgets.images import ImageBox
from analyst_app.ui.widgets.layout import Card, column, holder, row, splitter
from analyst_app.ui.widgets.notices import Banner, EmptyState
from analyst_app.ui.widgets.table import TextTable
from analyst_app.ui.widgets.text import label
from analyst_app.workflows.gallery.duplicates import Duplicates, Suspect, find_duplicates, unsettled
from analyst_app.workflows.gallery.duplicates.suspects import CLOSE_FACES, SAME_FILE, UNLIKE_PHOTOS

_FINDING, _LISTING = "find-duplicates", "list-duplicates"
_LISTED = 500
_FACE = (416, 480)
_IN_BRIEF = {SAME_FILE: "Same photo", CLOSE_FACES: "Close faces", UNLIKE_PHOTOS: "Unlike photos"}
_ONLY_NEW = "Only the photos that were added were checked."
_PURPOSE = (
    "This compares every face with every other. It lists people who may be one, and people whose "
    "photos may be of two. Nothing is merged until you say so."
)


@dataclass(frozen=True)
class _Line:
    suspect: Suspect
    cells: tuple[str, str] = field(compare=False)
    caution: str = field(compare=False)


class _Side(Card):
    """One person, or one half of one, under the chosen photo at a size to judge by."""

    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self._session, self._key = session, f"face of {name}"
        self.face = ImageBox(f"The face of {name}")
        self.face.setMinimumHeight(120)
        self.sheet = PersonSheet(session.jobs, name, under_photo=True)
        self.sheet.changed.connect(self._read_face)
        self.body.addWidget(self.face, 4)
        self.body.addWidget(self.sheet, 5)

    def _read_face(self) -> None:
        self._session.jobs.cancel(self._key)
        gallery, chosen = self._session.gallery.current, self.sheet.chosen
        if gallery and chosen:
            read = partial(thumbnail, gallery, chosen[0], _FACE)
            self._session.jobs.start("", lambda _: read(), self._show_face, key=self._key)
        else:
            self._show_face(None)

    def _show_face(self, image: QImage | None) -> None:
        self.face.image = image or QImage()
        self.face.update()


class DuplicatesTab(QWidget):
    counted = Signal(int)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._found: Duplicates | None = None
        self._scope = ""
        self._shown: Suspect | None = None
        self.find_all = action(
            self, "Find duplicates", self._find, "Ctrl+D", "duplicates", _PURPOSE
        )
        self.one = action(
            self, "They are one person", partial(self._answer, True), "Alt+1", "merge"
        )
        self.two = action(
            self, "They are two people", partial(self._answer, False), "Alt+2", "split"
        )
        self.commands = [self.one, self.two]
        for command in self.commands:
            command.setAutoRepeat(False)  # A held key would answer the whole list.
        self.caution = Banner()
        self.summary, self.caveat = label(role="muted", wrap=True), Banner()
        self.table = TextTable("Suspects, likeliest first", {"People": 0, "Why": 116})
        self.table.selectionModel().currentRowChanged.connect(lambda: self._show_chosen())
        self.reason, self.effects = label(role="heading", wrap=True), label("", "caption", True)
        self.sides = _Side(session, "the first person"), _Side(session, "the second person")
        for side in self.sides:
            side.sheet.changed.connect(self.enable)
        self._lay_out()
        self.clear()

    def _lay_out(self) -> None:
        answers = (
            action_button(self.one, text="One person"),
            action_button(self.two, text="Two people"),
        )
        sides, words = row(*self.sides), column(self.reason, self.effects, gap=2)
        pair = holder(column(row(words, *answers, grow=words), self.caution, sides, grow=sides))
        top = row(self.summary, action_button(self.find_all, text="Find again"), grow=self.summary)
        listed = holder(column(top, self.table, grow=self.table))
        self._results = splitter("gallery-duplicates", (listed, 440), (pair, 820), grow=1)
        self._empty = EmptyState("duplicates", "", "", action_button(self.find_all, "primary"))
        self._pages = QStackedWidget()
        self._pages.addWidget(self._empty)
        self._pages.addWidget(self._results)
        self.setLayout(column(self.caveat, self._pages, grow=self._pages))

    def clear(self) -> None:
        for key in (_FINDING, _LISTING):
            self._session.jobs.cancel(key)
        self._found, self._scope = None, ""
        self._list((Duplicates(), []))

    def offer(self, found: Duplicates, scope: str = "") -> None:
        """`scope` says what was compared, if not everything."""
        self._found, self._scope = found, scope
        self.table.fill([], tuple)
        self.reload()

    def add(self, new: Duplicates) -> None:
        """What an enrolment brought comes first. Earlier suspects still wait for their answer."""
        old = self._found or Duplicates()
        both = replace(new, pairs=new.pairs + old.pairs, mixed=new.mixed + old.mixed)
        self.offer(both, self._scope if self._found else _ONLY_NEW)

    def reload(self) -> None:
        """The findings are kept whole, so that an undone answer brings its suspect back."""
        gallery, found = self._session.gallery.current, self._found
        if gallery and found:
            self._session.jobs.start("", lambda _: _read(gallery, found), self._list, key=_LISTING)
        else:
            self._list((Duplicates(), []))

    def enable(self) -> None:
        """Only once both sides are on screen: an answer must be about what the analyst sees."""
        shown = tuple(side.sheet.person and side.sheet.person.id for side in self.sides)
        possible = self.isVisible() and bool(self._shown and self._shown.people == shown)
        for command in self.commands:
            allow(command, possible, self._session.gallery.denied.editing)

    def _find(self) -> None:
        if gallery := self._session.gallery.current:
            work = partial(find_duplicates, gallery)
            jobs = self._session.jobs
            jobs.start("Finding duplicates", work, self.offer, key=_FINDING, ended=self.reload)
            self._explain_emptiness()

    def _list(self, read: tuple[Duplicates, list[_Line]]) -> None:
        left, lines = read
        place, chosen = self.table.currentIndex().row(), self.table.chosen
        self.table.fill(lines, lambda line: line.cells)
        if lines and chosen not in lines:
            self.table.selectRow(min(max(place, 0), len(lines) - 1))
        some = f" The first {_LISTED} are listed." if len(left.suspects) > _LISTED else ""
        self.summary.setText(f"{left.summary}{some} {self._scope}")
        self.caveat.say(left.caveat, "warning")
        self._pages.setCurrentWidget(self._results if lines else self._empty)
        self._explain_emptiness()
        self._show_chosen()
        self.counted.emit(len(left.suspects))

    def _explain_emptiness(self) -> None:
        if self._session.jobs.running(_FINDING):
            self._empty.set_text("Comparing faces…", "You can carry on working meanwhile.")
        elif self._found:
            heading = "All reviewed" if self._found.suspects else "No duplicates were found"
            self._empty.set_text(heading, f"There may still be some that it missed. {self._scope}")
        else:
            self._empty.set_text("Is anyone in here twice?", _PURPOSE)

    def _show_chosen(self) -> None:
        gallery, line = self._session.gallery.current, self.table.chosen
        before, self._shown = self._shown, line.suspect if gallery and line else None
        for number, side in enumerate(self.sides):
            if before != self._shown or not self._shown:
                side.sheet.clear()
            if gallery and (suspect := self._shown):
                photos = suspect.photos[number]
                only = photos if suspect.is_one_person else ()
                side.sheet.show_person(gallery, suspect.people[number], only, photos[0])
        self.reason.setText(self._shown.reason if self._shown else "")
        self.caution.say(line.caution if line else "", "warning")
        self.effects.setText(
            "“Two people” makes a new person of the photos on the right."
            if self._shown and self._shown.is_one_person
            else "“One person” merges the right into the left. Either answer can be undone."
        )
        self.enable()

    def _answer(self, one_person: bool) -> None:
        session, gallery, suspect = self._session, self._session.gallery.current, self._shown
        left, right = (side.sheet.person for side in self.sides)
        assert gallery and suspect and left and right
        self._shown = None  # A second keystroke must not answer it again.
        self.enable()
        if suspect.is_one_person and one_person:
            edits.keep_together(session, gallery, left)
        elif suspect.is_one_person:
            edits.split(session, gallery, left, suspect.photos[1])
        else:
            (edits.merge if one_person else edits.keep_apart)(session, gallery, left, right)


def _read(gallery: Gallery, found: Duplicates) -> tuple[Duplicates, list[_Line]]:
    left, lines = unsettled(gallery, found), []
    listed = left.suspects[:_LISTED]
    names = gallery.names("person", {each for suspect in listed for each in suspect.people})
    for suspect in listed:
        if names.keys() >= set(suspect.people):  # Or one was erased just now.
            who = "  and  ".join(names[each] for each in dict.fromkeys(suspect.people))
            lines.append(_Line(suspect, (who, _IN_BRIEF[suspect.reason]), left.caution(suspect)))
    # A misfiled photo is best split off before its host is held against its true owner.
    return left, sorted(lines, key=lambda line: bool(line.caution))
