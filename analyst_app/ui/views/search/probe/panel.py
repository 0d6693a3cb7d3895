"""The photo with its tools, its other views and its notes."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QStackedWidget, QWidget

from analyst_app.evidence.picture import Adjustments
from analyst_app.faces.face import Disc, Points
from analyst_app.session import Session
from analyst_app.session.draft import Draft
from analyst_app.ui.views.common import intake
from analyst_app.ui.views.search.probe.brush import BrushBar
from analyst_app.ui.views.search.probe.canvas import ProbeCanvas
from analyst_app.ui.views.search.probe.face_card import FaceCard
from analyst_app.ui.views.search.probe.guidance import RESTARTING, guidance
from analyst_app.ui.views.search.probe.pooled_views import PooledViews
from analyst_app.ui.views.search.probe.source_bar import SourceBar
from analyst_app.ui.widgets.controls import action, action_button, button, tool_button
from analyst_app.ui.widgets.layout import Card, column, holder, row
from analyst_app.ui.widgets.listening import listen
from analyst_app.ui.widgets.notices import EmptyState
from analyst_app.ui.widgets.text import ElidedLabel, label, restyle
from analyst_app.workflows.locate import Proposal
from analyst_app.workflows.tracks import ChosenFrame

if TYPE_CHECKING:
    from analyst_app.ui.views.video import VideoStrip

_SMALL_ON_SCREEN = 36
"""Eyes closer than this many screen pixels cannot be checked without zooming."""


class ProbePanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._probe = session, session.probe
        self._shown: Draft | None = None
        self._asked: Draft | None = None
        """The view, as it stood, in which Faces was last pressed."""
        self.canvas = ProbeCanvas()
        self.card = FaceCard(session.jobs)
        self.views = PooledViews(session)
        self.brush = BrushBar()
        self.video: VideoStrip | None = None
        self.source = ElidedLabel(role="muted")
        self.source_bar = SourceBar(session)
        self.advice = label(wrap=True)
        # Room for two lines, so that the photo never shifts between two clicks.
        self.advice.setMinimumHeight(2 * self.advice.fontMetrics().lineSpacing())
        self._make_actions()
        self._lay_out()
        self.canvas.edited.connect(self._mark)
        self.canvas.picked.connect(self._pick)
        self.canvas.moving.connect(self._preview_points)
        self.canvas.refused.connect(self._refuse)
        self.canvas.restarting.connect(self._guide)
        self.canvas.painted.connect(self._paint)
        self.brush.cleared.connect(self._paint)
        self.brush.changed.connect(self._take_brush)
        self.card.mouth_proposed.connect(self.canvas.show_proposed_mouth)
        self.card.adjust.moving.connect(self._preview_tone)
        self.card.adjust.settled.connect(self._adjust)
        listen(self._refresh, self._probe.changed)
        listen(self._note_mask, self._probe.changed, session.search.result_changed)
        listen(self.brush.put_down, self._probe.replaced)
        listen(self._show_video, self._probe.video_changed)
        self._refresh()
        self._show_video()

    def _make_actions(self) -> None:
        probe, keys = self._probe, QKeySequence.StandardKey
        self.undo = action(self, "Undo", probe.undo, keys.Undo, "undo")
        self.redo = action(self, "Redo", probe.redo, "Ctrl+Shift+Z", "redo")
        self.find_faces = action(self, "Find faces in this picture", self._find, "Ctrl+F", "detect")
        self.by_hand = action(self, "Clear the points", self._clear, "Ctrl+K", "eyes")
        self.turn = action(self, "Turn clockwise", self._turn, "Ctrl+T", "turn")
        self.fit = action(self, "Whole photo or face", self._toggle_zoom, "F", "fit")
        self.add_view = action(self, "Add a view…", self._add, "Ctrl+Shift+A", "add")
        self.keep_frame = action(self, "Add another frame", probe.keep_frame, "Ctrl+Shift+N")
        self._tools = [self.find_faces, self.by_hand, self.turn, self.brush.use]
        tools = [self.find_faces, self.by_hand, self.turn, self.fit, *self.brush.menu_actions]
        views = [self.add_view, self.keep_frame, self.views.remove, self.views.pool_all]
        self.menu_actions = [self.undo, self.redo, *tools, *views, *self.source_bar.menu_actions]

    def _lay_out(self) -> None:
        choose = button("Open…", self._open, "open", tip="Open another photo or video")
        add = action_button(self.add_view, text="Add view")
        steps = [tool_button(each) for each in (self.fit, self.undo, self.redo)]
        for tool, word in zip(self._tools, ("Faces", "Clear", "Turn", "Paint"), strict=True):
            tool.setIconText(word)
        tools = [tool_button(each, labelled=True) for each in self._tools]
        self._another = action_button(self.keep_frame, "link")
        advice = row(self.advice, self._another, grow=self.advice)
        self._below = QStackedWidget()
        self._below.addWidget(holder(advice))
        self._below.addWidget(self.brush)
        self._stage = column(self.canvas, self._below, grow=self.canvas, gap=2)
        heading = row(label("Probe", "heading"), self.source, choose, add, grow=self.source)
        toolbar = row(*tools, None, *steps, gap=0)
        parts = (heading, self.source_bar, toolbar, self._stage, self.views, self.card)
        marking = column(*parts, grow=self._stage, gap=6)
        empty = EmptyState(
            "photo",
            "Open a photo or video",
            "Or drop it here, or paste it. Several files may be views of one person.",
            button("Open…", self._open, "open", "primary"),
            button("Paste", lambda: intake.paste(self._session, self), "paste"),
        )
        self._pages = QStackedWidget()
        self._pages.addWidget(Card("", empty, grow=empty))
        self._pages.addWidget(holder(marking))
        self.setLayout(column(self._pages))

    def _refresh(self) -> None:
        probe, draft = self._probe, self._probe.current
        earlier, self._shown = self._shown, draft
        self._pages.setCurrentIndex(int(bool(draft or probe.video)))
        self.canvas.show_draft(draft, probe.proposals or [])
        self.undo.setEnabled(probe.can_undo)
        self.redo.setEnabled(probe.can_redo)
        for each in (*self._tools, self.fit, self.add_view):
            each.setEnabled(draft is not None)
        self.brush.clear.setEnabled(bool(draft and draft.painted_out))
        if not (draft and earlier and draft.picture is earlier.picture):
            self.brush.put_down()  # On a new picture, clicks mark eyes.
        self.keep_frame.setEnabled(bool(probe.video and draft and draft.is_frame and draft.view))
        self._another.setVisible(self.keep_frame.isEnabled())
        self.source.setText(self._session.case.picture_label(draft.picture.origin) if draft else "")
        self.source_bar.show_origin(draft.picture.origin if draft else None)
        self._guide()
        if draft and not earlier and self.isVisible():
            self.canvas.setFocus()
        if draft is not earlier:
            self.card.show_draft(draft)
            self.card.adjust.show_adjustments(draft.adjustments if draft else Adjustments())
            if draft and draft.proposed and not (earlier and earlier.points == draft.points):
                self._reveal(draft)
            if draft and self.video and probe.video:
                self.video.follow(draft.picture.origin, draft.adjustments)

    def _guide(self) -> None:
        probe, draft = self._probe, self._shown
        if self.canvas.other_eye:
            self._advise(RESTARTING, "warning")
        elif draft:
            self._advise(*guidance(draft, probe.proposals, probe.finding, draft is self._asked))
        else:
            self._advise("", "")

    def _note_mask(self) -> None:
        self.card.mask_note.setVisible(self._probe.current in self._session.search.masked)

    def _take_brush(self, radius: int) -> None:
        self.canvas.set_brush(radius)
        self._below.setCurrentIndex(bool(radius))

    def _paint(self, discs: tuple[Disc, ...] = ()) -> None:
        if self._shown:
            self._probe.edit(replace(self._shown, painted_out=discs))

    def _advise(self, text: str, role: str) -> None:
        self.advice.setText(text)
        restyle(self.advice, "role", role)

    def _refuse(self, reason: str) -> None:
        self._advise(reason, "error")

    def _reveal(self, draft: Draft) -> None:
        """Zoom to a proposed face that is too small to check, unless the analyst has zoomed."""
        marks, canvas = draft.landmarks, self.canvas
        if marks and canvas.framed and marks.size * canvas.viewport.zoom < _SMALL_ON_SCREEN:
            canvas.frame_face(marks, canvas.viewport.angle)

    def _toggle_zoom(self) -> None:
        marks, before = self._shown and self._shown.landmarks, self.canvas.viewport
        self.canvas.fit()
        if marks and self.canvas.viewport == before:
            self.canvas.frame_face(marks, before.angle)

    def _open(self) -> None:
        intake.choose(self._session, self)

    def _add(self) -> None:
        intake.choose(self._session, self, add=True)

    def _mark(self, points: Points) -> None:
        if self._shown:
            self._probe.edit(self._shown.edited(points))

    def _pick(self, proposal: Proposal) -> None:
        if self._shown:
            self._probe.edit(self._shown.marked(proposal.landmarks, proposal.placed_by))

    def _clear(self) -> None:
        self.brush.put_down()
        self._probe.drop_proposals()
        self._mark(())

    def _find(self) -> None:
        if self._shown:
            self._asked = self._shown
            self.brush.put_down()
            self.canvas.forget_other_eye()
            self.canvas.fit()  # Or the other faces would be outlined out of sight.
            self._probe.find_faces(again=self._shown)

    def _turn(self) -> None:
        if draft := self._shown:
            turns = (draft.adjustments.quarter_turns + 1) % 4
            self._adjust(replace(draft.adjustments, quarter_turns=turns))
            self._probe.find_faces()

    def _adjust(self, adjustments: Adjustments) -> None:
        if self._shown and adjustments != self._shown.adjustments:
            self._probe.edit(replace(self._shown, adjustments=adjustments))

    def _preview_points(self) -> None:
        if self._shown:
            self.card.show_draft(self._shown.edited(self.canvas.points))

    def _preview_tone(self, adjustments: Adjustments) -> None:
        self.canvas.set_adjustments(adjustments)
        if self._shown:
            self.card.show_draft(replace(self._shown, adjustments=adjustments))

    def _show_video(self) -> None:
        path = self._probe.video
        if path and self.video is None:
            from analyst_app.ui.views.video import VideoStrip

            self.video = VideoStrip(self._session.jobs)
            self.video.picture_changed.connect(self._probe.show_frame)
            self.video.views_chosen.connect(self._use_track)
            self.video.scanned.connect(self._keep_tracks)
            self.video.failed.connect(self._session.report)
            self._stage.addWidget(self.video)
        if self.video:
            draft = self._shown
            at = draft.picture.origin if draft and draft.picture.origin.path == path else None
            self.video.open(path, at)
            self.video.setVisible(path is not None)
            if draft and at:
                self.video.follow(at, draft.adjustments)
        self._refresh()

    def _keep_tracks(self) -> None:
        if self._session.case.current and self._shown and self._shown.is_frame:
            self._session.scans.keep_faces_of(self._shown.picture)
            self._session.report("The case keeps this clip's faces: see the Evidence view.", "info")

    def _use_track(self, views: list[ChosenFrame]) -> None:
        """A track is one person, so it stands in for whoever was marked before."""
        if self.video and self.video.scan:
            adjustments = self.video.scan.viewing.adjustments
            drafts = [
                Draft(view.picture, adjustments).marked(view.landmarks, view.placed_by)
                for view in views
            ]
            self._probe.add(drafts, keep=False)
