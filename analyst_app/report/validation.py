"""The validation report: a stand-alone PDF for an auditor. It shows no face and names nobody."""

from datetime import UTC, datetime
from pathlib import Path

from PySide6.QtCore import QRectF

from analyst_app import __version__
from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress, silent
from analyst_app.base.wording import counted
from analyst_app.recognition import registry
from analyst_app.report import text_layout as styles
from analyst_app.report.charts import PAPER, ChartPainter
from analyst_app.report.pages import LEFT, WIDTH, Margins, Pages
from analyst_app.report.pdf import print_pdf
from analyst_app.workflows.case.log_text import moment
from analyst_app.workflows.search.score_text import both_names
from analyst_app.workflows.validation import charts, errors, identity, tables
from analyst_app.workflows.validation.evaluation import WHOLE_UP_TO, Evaluation
from analyst_app.workflows.validation.groups import FEWEST_IN_PRINT, printed_columns

_TITLE = "Face search validation"
_CHART_HEIGHT = 195.0
_SCOPE = (
    "These rates hold for photos like these, searched in a gallery like this one with the versions "
    "listed at the end. They measure the program's list, not an examiner's decisions, and they are "
    "not the probability that any one candidate is the person sought."
)
_METHOD = (
    "Each probe was searched for as in casework, with its points as listed or as the detector "
    "placed them. Nobody corrected a point or looked at a list. A probe is a miss at every rank if "
    "it could not be used or its person is not in the gallery. People who tie all take the worst "
    f"of their places. Up to {WHOLE_UP_TO:,} gallery faces, every single method ranks everybody.",
    "A lead is a first candidate under the combined method who stands out: strangers are stated to "
    "score so high in fewer than 1 search in 100. FNIR, the false-negative identification rate, is "
    "the share of all probes whose own person was not such a lead. FPIR, the false-positive "
    "identification rate, is the share of searches for absent people that gave one. The terms are "
    "those of ISO/IEC 19795-1; no conformity with any standard is claimed.",
    "Intervals are 95% Wilson intervals, widened as far as one person's searches fail together. At "
    "exactly 0% or 100% that cannot be seen, and the searches count as independent. They allow for "
    "the number of searches, not for other cameras or another gallery.",
)
_LEFT_OUT = (
    "No strangers were given. The probes' people were taken out of the gallery, at most a tenth of "
    "it at a time, and their probes were searched for again in what remained."
)
_HASHES = (
    "All hashes are SHA-256. “Photos” is that of the used files' own hashes, sorted, one a line. "
    "“Labels and points” also covers whom each photo shows and where its points are."
)


def write_report(
    evaluation: Evaluation, column: str | None, path: Path, progress: Progress = silent
) -> list[str]:
    """Gives warnings. `column` is one to break the rates down by, besides the usual ones."""
    report = _ValidationReport(evaluation, column)
    footer = f"Probes {identity.photos_digest(evaluation.trial.probes)}"
    margins = Margins(f"{_TITLE} · Face Analyst {__version__}", "", footer)
    printed = print_pdf(margins, lambda pages, _: report.compose(pages), progress)
    path.write_bytes(printed.pdf)
    return list(printed.warnings)


class _ValidationReport:
    """Pages are composed twice, so whatever is slow is worked out here."""

    def __init__(self, evaluation: Evaluation, column: str | None) -> None:
        self._evaluation = evaluation
        self._made = moment(datetime.now(UTC).isoformat())
        self._columns = printed_columns(evaluation.trial, column)
        self._data = identity.data_sets(evaluation.trial)

    def compose(self, pages: Pages) -> None:
        self._summary(pages)
        self._ranks(pages)
        for title, find in (
            ("Missed people against false leads", errors.trade_off),
            ("Can the by-chance figures be trusted?", errors.calibration),
        ):
            try:
                finding = find(self._evaluation)
            except Refusal as refusal:
                pages.heading(title, keep=20)
                pages.paragraph(f"Not measured. {refusal}")
            else:
                pages.heading(title, keep=_CHART_HEIGHT + 60)
                _finding(pages, finding, _CHART_HEIGHT)
        self._groups(pages)
        self._method(pages)
        self._identity(pages)

    def _summary(self, pages: Pages) -> None:
        evaluation = self._evaluation
        pages.y += 6
        pages.paragraph(_TITLE, styles.TITLE, after=10)
        pages.facts([("Trial", evaluation.trial.sources.title), ("Made", f"{self._made} UTC")])
        pages.facts([("Conditions", tables.conditions(evaluation)[0])])
        pages.subheading("What was found")
        pages.facts(_headlines(evaluation))
        pages.skip(6)
        pages.paragraph(_SCOPE, styles.LABEL)
        if evaluation.cautions or evaluation.unavailable:
            pages.subheading("What to allow for")
        for caution in evaluation.cautions:
            pages.paragraph(caution.summary, styles.NOTICE, after=2)
        for name, reason in evaluation.unavailable.items():
            pages.paragraph(
                f"{both_names(name)} was not measured. {reason}", styles.NOTICE, after=2
            )

    def _ranks(self, pages: Pages) -> None:
        curves = {both_names(name): it.curve for name, it in self._evaluation.outcomes.items()}
        table = tables.rank_table(self._evaluation)
        rows = [[name, *row[1:]] for name, row in zip(curves, table.rows, strict=True)]
        finding = errors.ChartedTable(
            tables.ResultTable(table.title, table.header, rows),
            charts.curves(curves, list(curves)[:1]),
            "The share of probes whose person came within each rank (CMC), with one 95% interval.",
        )
        pages.heading("How far down the list the right person came", keep=_CHART_HEIGHT + 40)
        _finding(pages, finding, _CHART_HEIGHT)

    def _groups(self, pages: Pages) -> None:
        evaluation, method = self._evaluation, _main_method(self._evaluation)
        pages.heading("Rates by group", keep=200 if self._columns else 30)
        pages.paragraph(
            f"Groups of fewer than {FEWEST_IN_PRINT} people are pooled, so that nobody can be "
            "singled out."
            if self._columns
            else "No column of the data sorts the people or photos into groups, so this report "
            "cannot say whether the rates differ by sex, age, origin or camera."
        )
        for column, groups in self._columns.items():
            height = min(62 + 20 * len(groups), 420)
            pages.subheading(f"By {column}", keep=height + 40 if groups else 20)
            if not groups:
                pages.paragraph("This column would single people out, so it is not printed.")
                continue
            if evaluation.leads:
                _finding(pages, errors.by_column(evaluation, column, groups), height)
            curves = tables.breakdown(evaluation, method, groups)
            _table(pages, tables.breakdown_table(both_names(method), column, curves))

    def _method(self, pages: Pages) -> None:
        evaluation, sources = self._evaluation, self._evaluation.trial.sources
        pages.heading("Method")
        if sources.probes is None:
            pages.paragraph(
                f"One set was split: each person's first {counted(sources.enrolled, 'photo')} "
                "formed the gallery, and the others were the probes. Photos from one source are "
                "usually easier than casework."
            )
        for words in (*_METHOD, *[_LEFT_OUT] * bool(evaluation.leads and not sources.strangers)):
            pages.paragraph(words)
        rows = (((both_names(n), styles.STRONG), registry.summary(n)) for n in evaluation.outcomes)
        pages.table(("Method", "What it does"), (27, 73), rows)

    def _identity(self, pages: Pages) -> None:
        pages.heading("Data", keep=130)
        pages.paragraph(_HASHES, styles.LABEL)
        for title, (description, hashes) in self._data.items():
            pages.subheading(title, keep=70)
            pages.paragraph(description, after=3)
            pages.facts((name, (digest, styles.HASH)) for name, digest in hashes if digest)
        pages.heading("Versions", keep=100)
        pages.facts(identity.versions(self._evaluation))
        pages.subheading("Reviewed by", keep=50)
        pages.y += 26
        pages.rule()
        pages.y += 2
        pages.paragraph("Name, role, signature and date", styles.CAPTION)


def _main_method(evaluation: Evaluation) -> str:
    outcomes = evaluation.outcomes
    return registry.FUSED if registry.FUSED in outcomes else next(iter(outcomes))


def _headlines(evaluation: Evaluation) -> identity.Facts:
    def percent(share: float, low: float, high: float) -> str:
        return f"{share:.1%} (95% interval {tables.Interval(low, high)}%)"

    method = _main_method(evaluation)
    curve = evaluation.outcomes[method].curve
    facts = [
        ("Ranked first", f"{percent(*curve.at(1))} of the probes, by {both_names(method)}."),
        ("In the first 20", f"{percent(*curve.at(20))} of the probes."),
    ]
    if leads := evaluation.leads:
        missed, false = leads.missed(), leads.false_leads()
        facts += [
            (
                charts.FNIR,
                f"{percent(*missed[:3])}. In {missed.events:,} of {missed.searches:,} searches, "
                "the right person did not both come first and stand out.",
            ),
            (
                charts.FPIR,
                f"{percent(*false[:3])}. In {false.events:,} of {false.searches:,} searches for "
                "people who were not in the gallery, somebody stood out. The program aims at "
                "under 1%.",
            ),
        ]
    return facts


def _finding(pages: Pages, finding: errors.ChartedTable, height: float) -> None:
    pages.paragraph(finding.note)
    pages.need(height)
    if pages.painter:
        area = QRectF(LEFT, pages.y, WIDTH, height)
        ChartPainter(pages.painter, finding.chart, PAPER).draw(area)
    pages.y += height + 6
    _table(pages, finding.table)


def _table(pages: Pages, table: tables.ResultTable) -> None:
    rows = table.texts()
    pages.need(min(36 + 17.5 * len(rows), 200))
    pages.paragraph(table.title, styles.STRONG, after=3)
    widths = [min(max(map(len, each)), 34) + 4 for each in zip(table.header, *rows, strict=True)]
    pages.table(table.header, widths, rows)
