"""Search again for the unsolved faces of open cases, and raise each new candidate once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from analyst_app.base.progress import Progress, silent
from analyst_app.base.wording import counted
from analyst_app.recognition.open_set import STANDS_OUT
from analyst_app.storage.case import Case, records
from analyst_app.storage.case.history import History
from analyst_app.storage.case.records import picture_key
from analyst_app.storage.case.runs import Run
from analyst_app.storage.case.unknowns import Unknown
from analyst_app.storage.gallery import Gallery
from analyst_app.storage.stored import StoredProvenance
from analyst_app.workflows.case.placing import placed
from analyst_app.workflows.case.recording import kept_search
from analyst_app.workflows.evidence.look_alikes import Pair, alike_across
from analyst_app.workflows.evidence.search_all import current_provenance, search_each
from analyst_app.workflows.findings.false_leads import false_lead_sentence
from analyst_app.workflows.search.query import Candidate, Query, SearchResult
from analyst_app.workflows.search.searcher import Searcher


@dataclass(frozen=True)
class RaisedAlert:
    case: Case
    unknown: Unknown
    run: Run
    candidate: records.ListedCandidate


@dataclass
class Recheck:
    alerts: list[RaisedAlert] = field(default_factory=list)
    """The most unusual first."""
    look_alikes: list[Pair] = field(default_factory=list)
    unknowns: int = 0
    problems: list[str] = field(default_factory=list)

    @property
    def summary(self) -> str:
        alerts = counted(len(self.alerts), "new alert") if self.alerts else "No new alert"
        told = f"{alerts} for {counted(self.unknowns, 'unsolved face')}."
        return f"{told} {false_lead_sentence(self.unknowns)}" if self.alerts else told


def recheck(
    searcher: Searcher,
    cases: Sequence[Case],
    progress: Progress = silent,
    *,
    without_network: bool = False,
) -> Recheck:
    """A closed case is passed over, and so is a read-only one, which could not log it."""
    outcome, watched = Recheck(), []
    for case in {each.folder: each for each in cases}.values():
        if case.refresh().closed:
            outcome.problems.append(f"The case {case.folder} is closed, so it was not rechecked.")
        elif not case.writable:
            outcome.problems.append(
                f"The case {case.folder} is read-only, so it was not rechecked."
            )
        else:
            watched.append(case)
    outcome.look_alikes = alike_across(watched, progress)
    for case in watched:
        _recheck(case, searcher, Query((), without_network=without_network), outcome, progress)
    outcome.alerts.sort(key=lambda alert: alert.candidate.chance or 0)
    return outcome


def open_alerts(case: Case) -> list[RaisedAlert]:
    """Those on which nobody has given an opinion yet."""
    history = case.history
    raised = (
        _raised(case, it) for each in history.every(records.Rechecked) for it in each.record.alerts
    )
    return [
        each
        for each in raised
        if each and not history.review(each.run.number, each.candidate.person_id).opinions
    ]


def _recheck(
    case: Case, searcher: Searcher, options: Query, outcome: Recheck, progress: Progress
) -> None:
    """Only a search with an alert is kept. The gallery's log has them all."""
    unsolved, now = case.history.unsolved, StoredProvenance.of(current_provenance(searcher))
    news, problems = [], []
    for unknown, result in search_each(case, searcher, unsolved, options, progress, only_news=True):
        if isinstance(result, str):
            problems.append(result)
        elif people := list(_new(case.history, searcher.gallery, unknown, result)):
            news.append((unknown, kept_search(case, result, searcher.gallery), people))
    alike = tuple(
        records.LookAlike(own.unknown.number, other.case.title, other.unknown.label)
        for pair in outcome.look_alikes
        for own, other in (pair, pair[::-1])
        if own.case is case
    )
    numbers = tuple(each.number for each in unsolved)
    alerts: list[records.Alert] = []

    def entries(history: History) -> Iterator[records.Record]:
        """All at once, or a crash could keep a search whose alert is then never raised."""
        for unknown, search, people in news:
            yield from (said := placed(history, search, unknown.number))
            history = history.after(*said)
            alerts.extend(records.Alert(len(history.runs), each.person_id) for each in people)
        yield records.Rechecked(now, numbers, tuple(alerts), alike, tuple(problems))

    case.decide(entries)
    outcome.alerts += filter(None, (_raised(case, each) for each in alerts))
    outcome.unknowns += len(unsolved)
    outcome.problems += (f"{case.title}: {each}" for each in problems)


def _new(
    history: History, gallery: Gallery, unknown: Unknown, result: SearchResult
) -> Iterator[Candidate]:
    """Who stands out, and neither stood out nor was judged before, by their id or any photo."""
    known = {
        key
        for run in history.runs
        if run.unknown == unknown.number
        for each in run.search.candidates
        if (each.chance or 1) < STANDS_OUT or history.review(run.number, each.person_id).opinions
        for key in (each.person_uid, each.picture)
    }
    for each in filter(result.stands_out, result.candidates):
        pictures = (picture_key(photo.origin) for photo in gallery.photos_of(each.person_id))
        if known.isdisjoint((each.person_uid, *pictures)):
            yield each


def _raised(case: Case, alert: records.Alert) -> RaisedAlert | None:
    history = case.history
    run = history.run(alert.search)
    if run.unknown is None or history.sorting.unknowns[run.unknown].dismissed:
        return None
    return RaisedAlert(
        case, history.sorting.unknowns[run.unknown], run, run.listed[alert.person_id]
    )
