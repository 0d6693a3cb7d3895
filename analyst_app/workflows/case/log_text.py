"""A case's records in plain words, the same in the window, the terminal and the report."""

from analyst_app.base.wording import counted
from analyst_app.evidence.picture import Origin
from analyst_app.faces import placers
from analyst_app.storage.case import records
from analyst_app.storage.case.examinations import Examination
from analyst_app.storage.case.history import History
from analyst_app.storage.case.runs import Inquiry, Logged, Pairing, Run
from analyst_app.storage.case.unknowns import unknown_label
from analyst_app.storage.stored import StoredLandmarks, StoredOrigin
from analyst_app.workflows.case import evidence_text
from analyst_app.workflows.search.cautions import filter_statement
from analyst_app.workflows.search.namesakes import told_apart
from analyst_app.workflows.search.score_text import plain_name, score_text

NOT_STATED = "Not stated"
DISPUTED = "The reviewers disagree, and no resolution is recorded."
LOG_HEADER = ("No.", "Time (UTC)", "Account", "Action", "What was recorded")
_PLACERS = {
    placers.ANALYST: "the analyst",
    placers.LIST: "a face list",
    placers.YUNET: "the YuNet detector",
    placers.CASCADE: "the cascade detector",
}


def placer(name: str) -> str:
    """Who placed a point, in words."""
    return _PLACERS.get(name, name)


def moment(time: str) -> str:
    """A log's time, which is UTC, without its zone."""
    return time[:19].replace("T", " ")


def picture_name(history: History, origin: Origin | StoredOrigin) -> str:
    """The file's name when it was taken in, and the place in it."""
    name = history.kept_files[origin.sha256].name
    place = (origin.live() if isinstance(origin, StoredOrigin) else origin).place
    return f"{name}, {place}" if place else name


def probe_name(history: History, run: Inquiry) -> str:
    first, *others = run.record.pooled_views
    name = picture_name(history, first.source.origin)
    return f"{name} and {counted(len(others), 'more view')}" if others else name


def unknown_name(history: History, run: Inquiry) -> str:
    """Whom a search was for."""
    return history.sorting.unknowns[run.unknown].label if run.unknown else "Set aside"


def set_aside(run: Inquiry) -> str:
    """Why a search is no part of the findings. Empty if it is."""
    if run.unknown:
        return ""
    if run.withdrawn:
        return "It rests on an exhibit that was withdrawn."
    return "Its faces are not all one unknown person's."


def candidate_name(run: Run, person_id: int) -> str:
    return told_apart(run.listed[person_id], run.search.candidates)


def person_name(review: Examination) -> str:
    """Whom an examination held against the unknown."""
    if isinstance(review.basis, Pairing):
        return review.basis.pair.known.subject
    person = review.candidate
    return candidate_name(review.basis, person.person_id) if person else "The whole search"


def inquiry_name(inquiry: Inquiry) -> str:
    return f"{'One-to-one' if isinstance(inquiry, Pairing) else 'Search'} {inquiry.number}"


def step_name(said: records.ReviewStep) -> str:
    return f"One-to-one {said.pairing}" if said.pairing else f"Search {said.search}"


def look(shown: records.Look | None) -> str:
    """Empty for a picture as its file has it."""
    parts = (shown.adjustments.live().label, "MIRRORED" * shown.mirrored) if shown else ()
    return ", ".join(filter(None, parts))


def filtering(search: records.Search) -> str:
    """Empty with no filter."""
    people = search.provenance.gallery_people
    return filter_statement(search.where, search.people_searched or people, people)


def paint(view: records.MarkedView) -> str:
    """Empty with no paint."""
    return f"{counted(len(view.painted_out), 'disc')} painted out" if view.painted_out else ""


def points(landmarks: StoredLandmarks, placed_by: dict[str, str]) -> list[str]:
    """A phrase for each point: where it is and who put it there."""
    phrases = []
    for name, (x, y) in landmarks.live().named.items():
        by = f" by {placer(placed_by[name])}" if placed_by.get(name) else ""
        phrases.append(f"{name.replace('_', ' ')} ({x:.1f}, {y:.1f}){by}")
    return phrases


def signature(reviewer: records.Reviewer) -> str:
    if reviewer.second:
        return f"{reviewer.name}, second reviewer"
    return f"{reviewer.name}, examiner" if reviewer.name else "The examiner"


def mode(reviewer: records.Reviewer) -> str:
    return "blind" if reviewer.blind else "not blind"


def conclusion(said: records.Conclusion) -> str:
    return f"{said.outcome}, with {said.support}" if said.support else said.outcome


def opinion(said: records.Conclusion) -> str:
    resolved = "Resolved by " * isinstance(said, records.Resolution)
    return f"{resolved}{said.reviewer.name or 'Examiner'}: {conclusion(said)}"


def dispute(review: Examination) -> str:
    """Empty while the reviewers agree."""
    if not review.reviewers_differ:
        return ""
    resolved = review.resolution
    return f"The reviewers disagreed. {opinion(resolved.record)}." if resolved else DISPUTED


def analysis(said: records.ProbeAnalysed) -> str:
    lists = (("Visible", said.visible), ("Not visible", said.not_visible))
    return " ".join(f"{title}: {', '.join(parts)}." for title, parts in lists if parts)


def repetition(outcome: records.Repeated) -> str:
    verdict = "the same list" if outcome.same else "a different list"
    rerun = f", recorded as search {outcome.rerun}" if outcome.rerun else ""
    return " ".join((f"Search {outcome.search} gave {verdict}{rerun}.", *outcome.changes))


def log_row(history: History, entry: Logged[records.Record]) -> tuple[str, ...]:
    action = str(entry.record.__struct_config__.tag).capitalize()
    return str(entry.number), moment(entry.time), entry.user, action, _summary(history, entry)


def _summary(history: History, entry: Logged[records.Record]) -> str:
    match said := entry.record:
        case records.Details(number, examiner, reason):
            stated = (("Number", number), ("Examiner", examiner), ("Reason", reason))
            return " · ".join(f"{name}: {value or 'not stated'}" for name, value in stated)
        case records.Exhibit():
            return f"{said.name} ({said.role}), SHA-256 {said.sha256[:16]}…"
        case records.PointsPlaced(view):
            where = ", ".join(filter(None, (*points(view.landmarks, view.placed_by), paint(view))))
            return f"{picture_name(history, view.source.origin)}: {where}"
        case records.Adjusted(source, adjustments):
            now = adjustments.live().label or "adjustments removed"
            return f"{picture_name(history, source.origin)}: {now}"
        case records.Search():
            run = history.run(history.inquiry_numbers[entry.number])
            return f"{inquiry_name(run)}{_for_whom(run)} in {_search(said)}"
        case records.Repeated():
            return repetition(said)
        case records.OneToOne():
            pairing = history.pairings[history.inquiry_numbers[entry.number] - 1]
            sides = f"{probe_name(history, pairing)}; {said.known.subject}"
            return f"{inquiry_name(pairing)}{_for_whom(pairing)}: {sides}"
        case records.ReviewStep():
            return _judgement(history, said)
        case records.SecondReview(reviewer, begun, blind):
            return f"{'Begun' if begun else 'Ended'}{' blind' * blind} by {reviewer}"
        case records.Migrated(before, after, software):
            return f"From format {before} to {after}, by Face Analyst {software}"
        case records.CaseNote():
            return said.text
        case records.Validation():
            return said.title
        case records.Export(kind, path, sha256):
            return f"{kind}: {path}, SHA-256 {sha256[:16]}…"
        case records.Closed(closed):
            return "Closed, and left out of rechecks" if closed else "Opened again"
        case records.Rechecked():
            return _recheck(history, said)
        case _:
            return evidence_text.summary(history, said)


def _for_whom(inquiry: Inquiry) -> str:
    """As it was logged, whatever was merged or split since. Format 1 did not say."""
    logged = inquiry.record.unknown
    return f" for {unknown_label(logged)}" if logged else ""


def _recheck(history: History, said: records.Rechecked) -> str:
    alerts = (
        f"{candidate_name(history.run(each.search), each.person_id)} stands out in search "
        f"{each.search}."
        for each in said.alerts
    )
    alike = (
        f"{unknown_label(each.unknown)} looks like {each.other_unknown} of {each.other_case}."
        for each in said.look_alikes
    )
    searched = f"{counted(len(said.unknowns), 'unknown')} in {said.provenance.gallery}"
    counts = f"{searched}: {counted(len(said.alerts), 'alert')}."
    return " ".join((counts, *alerts, *alike, *said.problems))


def _search(search: records.Search) -> str:
    doubted = counted(len(search.disagreeing), "disagreeing view")
    parts = (
        f"{counted(len(search.candidates), 'candidate')}, ranked by {plain_name(search.ranked_by)}",
        search.where and f"filtered by {' and '.join(search.where)}",
        search.disagreeing and f"{doubted} {'pooled' if search.pool_all else 'left out'}",
        search.searched_without and "without its network",
    )
    return f"{search.provenance.gallery}: {', '.join(part for part in parts if part)}"


def _judgement(history: History, said: records.ReviewStep) -> str:
    about = step_name(said)
    if said.search and said.person_id is not None:
        about += f", {candidate_name(history.run(said.search), said.person_id)}"
    note = f" “{text}”" if (text := getattr(said, "note", "")) else ""
    who = said.reviewer.name if isinstance(said, records.Resolution) else signature(said.reviewer)
    return f"{about}: {_what(history, said)}{note} ({who}; {mode(said.reviewer)})"


def _what(history: History, said: records.ReviewStep) -> str:
    match said:
        case records.PhotoReviewed():
            return picture_name(history, said.source.origin)
        case records.Displayed():
            file = history.kept_files.get(said.look.picture.partition(":")[0])
            return f"{file.name if file else said.side}, {look(said.look) or 'unadjusted'}"
        case records.ProbeAnalysed():
            return analysis(said)
        case records.Observation():
            marks = f", {counted(len(said.marks), 'mark')}" if said.marks else ""
            return f"{said.component}, {said.finding or 'no finding'}{marks}"
        case records.Scored():
            return ", ".join(
                f"{plain_name(name)} {score_text(it)}" for name, it in said.scores.items()
            )
    assert isinstance(said, records.Conclusion)
    return conclusion(said)
