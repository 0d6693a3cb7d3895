"""The set-up beside the results, and what can be done with them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QTabWidget, QWidget

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress
from analyst_app.report.charts import picture
from analyst_app.report.qt_images import png_bytes
from analyst_app.report.validation import write_report
from analyst_app.session import Session
from analyst_app.ui import theme
from analyst_app.ui.views.common import commands
from analyst_app.ui.views.validate.form import LISTS, MODEL_SUFFIX, PathField, TrialForm
from analyst_app.ui.views.validate.list_questions import ListQuestions, Readings
from analyst_app.ui.views.validate.page import TabContent
from analyst_app.ui.views.validate.pages import PAGES, ErrorsPage
from analyst_app.ui.widgets import dialogs
from analyst_app.ui.widgets.controls import action, action_button, button
from analyst_app.ui.widgets.layout import Card, column, row, scrolling
from analyst_app.ui.widgets.listening import listen
from analyst_app.ui.widgets.notices import Banner, EmptyState
from analyst_app.ui.widgets.text import ElidedLabel, label, tooltip
from analyst_app.workflows.case import recording
from analyst_app.workflows.export.destination import Destination
from analyst_app.workflows.export.writing import (
    VALIDATION_CHART,
    VALIDATION_REPORT,
    VALIDATION_TABLE,
)
from analyst_app.workflows.search.score_text import plain_name
from analyst_app.workflows.training.generic_model import Training, train
from analyst_app.workflows.validation import tables
from analyst_app.workflows.validation.evaluation import Evaluation, evaluate
from analyst_app.workflows.validation.trial import Trial

_FORM_WIDTH = 324
_MOST_CAUTIONS = 4


class ValidateView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.evaluation: Evaluation | None = None
        self.form = TrialForm()
        self._questions = ListQuestions(session.jobs, self)
        for field in self.form.findChildren(PathField):
            field.chosen.connect(self._questions.forget)
        self.pages = [page(session) for page in PAGES]
        self.problem, self.cautions = Banner(), Banner()
        self.use_model = button("New gallery with it…", self._new_gallery)
        self.trained = Banner(self.use_model)
        self._model: Path | None = None
        self._make_actions()
        buttons = row(action_button(self.train_action), action_button(self.run_action, "primary"))
        fields = scrolling(self.form)
        set_up = Card("", fields, buttons, grow=fields)
        set_up.setFixedWidth(_FORM_WIDTH)
        self._stack = QStackedWidget()
        self._stack.addWidget(
            EmptyState(
                "validate",
                "How often is it wrong on your photos?",
                "Choose a gallery and probes of people whose names you know, taken like the photos "
                "in your cases, then press Run. Your own gallery, or a folder with a folder a "
                "person, can be split into both.",
            )
        )
        self._stack.addWidget(self._results())
        results = column(self.problem, self.trained, self._stack, grow=self._stack)
        self.setLayout(row(set_up, results, grow=results, margin=theme.MARGIN))
        listen(self._enable_actions, session.case.changed)
        self._turn_page()

    def showEvent(self, event: QShowEvent) -> None:
        if (gallery := self._session.gallery.current) and not self.form.gallery.line.text():
            self.form.gallery.set_path(gallery.location)

    def _make_actions(self) -> None:
        self.run_action = action(self, "Run", self.run, "Ctrl+R", "play", "Run the validation")
        self.train_action = action(
            self,
            "Train a model…",
            self.train,
            "Ctrl+T",
            tip="Fit your own generic model, on photos of people who will not be searched for",
        )
        self.csv_action = action(self, "Export CSV…", self.export_csv, "Ctrl+E", "export")
        self.png_action = action(self, "Export PNG…", self.export_png, "Ctrl+Shift+E", "photo")
        self.attach_action = action(
            self,
            "Attach to case",
            self.attach,
            "Ctrl+Shift+A",
            "case",
            "Put this tab's table and chart in the open case's report",
        )
        self.report_action = action(
            self,
            "Write the report…",
            self.export_report,
            "Ctrl+P",
            "report",
            "A PDF for an audit, with the rates, the method and the data's hashes, and no names",
        )
        self._outputs = (self.csv_action, self.png_action, self.attach_action, self.report_action)
        self.menu_actions = [self.run_action, self.train_action, self.form.more, *self._outputs]

    def _results(self) -> Card:
        self._title, self._conditions = ElidedLabel(role="heading"), label(role="muted", wrap=True)
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Results")
        for page in self.pages:
            self.tabs.addTab(page, page.title)
            page.changed.connect(self._enable_actions)
        self.tabs.currentChanged.connect(self._enable_actions)
        words = ("CSV…", "PNG…", "Attach to case", "Report…")
        buttons = (
            action_button(it, text=text) for it, text in zip(self._outputs, words, strict=True)
        )
        header = row(self._title, *buttons, grow=self._title)
        return Card("", header, self._conditions, self.cautions, self.tabs, grow=self.tabs)

    @property
    def _figure(self) -> TabContent | None:
        return self.pages[self.tabs.currentIndex()].figure

    def _enable_actions(self) -> None:
        figure = self._figure
        self.csv_action.setEnabled(figure is not None)
        self.png_action.setEnabled(figure is not None and figure.chart is not None)
        self.report_action.setEnabled(self.evaluation is not None)
        self.attach_action.setEnabled(figure is not None and self._session.case.current is not None)

    def run(self) -> None:
        try:
            sources, methods = self.form.sources(), self.form.chosen_methods()
        except Refusal as refusal:
            self._refuse(str(refusal))
            return
        settings = self.form.settings()

        def work(readings: Readings, progress: Progress) -> Evaluation:
            trial = Trial.load(replace(sources, readings=readings), progress)
            return evaluate(trial, methods, settings, progress, open_set=True)

        def start(readings: Readings) -> None:
            job = partial(work, readings)
            self._session.jobs.start("Validating", job, self._show, self._failed, key="validate")

        self._refuse("")
        self._questions.settle(lambda: sources.lists, start)

    def _failed(self, problem: str) -> None:
        self._questions.forget()  # A wrong answer may be the cause.
        self._refuse(problem)

    def _refuse(self, problem: str) -> None:
        self.problem.say(problem, "error")

    def _show(self, evaluation: Evaluation) -> None:
        self.evaluation = evaluation
        self._title.setText(evaluation.trial.sources.title)
        skipped = evaluation.unavailable
        absent = [f"Not applicable: {', '.join(map(plain_name, skipped))}."] if skipped else []
        self._conditions.setText(" ".join([*tables.conditions(evaluation), *absent]))
        reasons = (f"{plain_name(name)}: {reason}" for name, reason in skipped.items())
        self._conditions.setToolTip(tooltip("\n".join(reasons)))
        # The examples can be long, so beyond a couple of warnings they move to the tooltip.
        warnings = evaluation.warnings
        shown = warnings if len("".join(warnings)) < 300 else _summaries(evaluation)
        if len(shown) > _MOST_CAUTIONS:
            shown = [*shown[: _MOST_CAUTIONS - 1], "Point here for the others."]
        self.cautions.say("\n".join(shown), "warning")
        self.cautions.setToolTip(tooltip("\n\n".join(warnings)))
        for page in self.pages:
            page.set_evaluation(evaluation)
        self._turn_page()

    def _turn_page(self) -> None:
        self._stack.setCurrentIndex(int(self.evaluation is not None))
        self._enable_actions()

    def train(self) -> None:
        source = self.form.generic_list or dialogs.open_file(self, "Faces to train on", LISTS)
        name, kinds = f"generic{MODEL_SUFFIX}", f"Models (*{MODEL_SUFFIX})"
        to = source and commands.ask_destination(self, "Save the model", name, kinds)
        if not source or not to:
            return
        output = to.path

        def trained(training: Training) -> None:
            self.form.generic.set_path(output)
            self._model = output
            self.trained.say(f"{training.summary} Press Run to measure {output.name}.")

        def start(readings: Readings) -> None:
            job = partial(train, source, to, options=readings.get(source))
            self._session.jobs.start("Training", job, trained, self._failed, key="train")

        self._refuse("")
        self._questions.settle(lambda: [source], start)

    def _new_gallery(self) -> None:
        commands.new_gallery(self._session, self, self._model)

    def export_csv(self) -> None:
        figure = self._figure
        if figure and (to := self._ask_where("CSV", ".csv")):
            full = figure.in_full or (lambda: figure.table)
            self._session.case.export(VALIDATION_TABLE, to, lambda path: full().save(path))

    def export_png(self) -> None:
        draw = self._picture()
        if draw and (to := self._ask_where("PNG", ".png")):
            self._session.case.export(VALIDATION_CHART, to, lambda path: path.write_bytes(draw()))

    def export_report(self) -> None:
        """It is broken down by the column that is chosen under Errors by group, among others."""
        (page,) = (each for each in self.pages if isinstance(each, ErrorsPage))
        to = commands.ask_destination(self, "Write the report", "validation.pdf", "PDF (*.pdf)")
        if self.evaluation and to:
            write = partial(write_report, self.evaluation, page.column.currentText())
            self._session.case.export(VALIDATION_REPORT, to, write)

    def attach(self) -> None:
        case, figure, evaluation = self._session.case.current, self._figure, self.evaluation
        if not (case and figure and evaluation):
            return
        table, draw = figure.table, self._picture()
        title = f"{evaluation.trial.sources.title}. {table.title}"
        notes = [*tables.conditions(evaluation), *_summaries(evaluation)]

        def write(progress: Progress) -> None:
            chart = draw() if draw else None
            recording.attach_validation(case, title, table.header, table.texts(), notes, chart)

        self._session.jobs.save("Saving to the case", write, self._attached)

    def _attached(self, _: None) -> None:
        self._session.case.edited.emit()
        self._session.report("Attached. The case's report will include it.", "info")

    def _ask_where(self, kind: str, suffix: str) -> Destination | None:
        name = self.tabs.tabText(self.tabs.currentIndex()).lower().replace(" ", "-") + suffix
        return commands.ask_destination(self, f"Export {kind}", name, f"{kind} files (*{suffix})")

    def _picture(self) -> Callable[[], bytes] | None:
        """What draws this tab's chart on white, as a PNG, on a worker."""
        if not ((figure := self._figure) and (chart := figure.chart)):
            return None
        title = f"{self._title.text()}. {figure.table.title}"
        return lambda: png_bytes(picture(title, chart))


def _summaries(evaluation: Evaluation) -> list[str]:
    return [each.summary for each in evaluation.cautions]
