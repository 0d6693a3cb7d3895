"""What rechecks have raised in one case, in a form that outlives the case being open."""

from dataclasses import dataclass
from pathlib import Path

from analyst_app.base.arrays import Pixels
from analyst_app.faces.alignment import portrait
from analyst_app.storage.case import Case, records
from analyst_app.workflows.case.log_text import candidate_name, moment
from analyst_app.workflows.case.restore import restore_face
from analyst_app.workflows.evidence.recheck import RaisedAlert, open_alerts
from analyst_app.workflows.evidence.search_all import best_faces
from analyst_app.workflows.search.score_text import chance_sentence

_PORTRAIT = 96, 112


@dataclass(frozen=True, eq=False)
class AlertLine:
    """A candidate who newly stands out, or with no `search` an unknown of another case."""

    folder: Path
    case: str
    unknown: int
    who: str
    resembles: str
    why: str
    time: str
    face: Pixels
    other_face: Pixels | None = None
    search: int | None = None
    person_id: int | None = None


def lines_of(case: Case) -> list[AlertLine]:
    history = case.history
    rechecks = history.every(records.Rechecked)
    if not rechecks or history.closed:
        return []
    unsolved, last = {each.number: each for each in history.unsolved}, rechecks[-1]
    alike = (
        AlertLine(
            case.folder,
            case.title,
            each.unknown,
            unsolved[each.unknown].label,
            f"{each.other_unknown} of {each.other_case}",
            "Looks like an unknown of another case",
            moment(last.time),
            _portrait(case, best_faces(history, each.unknown, 1)[0].crop),
        )
        for each in last.record.look_alikes
        if each.unknown in unsolved
    )
    return [*map(_line, open_alerts(case)), *alike]


def _line(alert: RaisedAlert) -> AlertLine:
    case, run, candidate = alert.case, alert.run, alert.candidate
    return AlertLine(
        case.folder,
        case.title,
        alert.unknown.number,
        alert.unknown.label,
        candidate_name(run, candidate.person_id),
        chance_sentence(candidate.chance or 0),
        moment(run.time),
        _portrait(case, run.search.faces[run.search.pooled[0]]),
        _portrait(case, candidate.face),
        run.number,
        candidate.person_id,
    )


def _portrait(case: Case, crop: records.StoredFace) -> Pixels:
    return portrait(restore_face(case, crop), *_PORTRAIT)
