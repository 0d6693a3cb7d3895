"""What a case's log can say. The fields are the stored format."""

from typing import Any

import msgspec

from analyst_app.storage.audit import Event
from analyst_app.storage.case.records.common import MarkedView, Source, StoredFace, picture_key
from analyst_app.storage.case.records.examinations import (
    Conclusion,
    Displayed,
    KnownFace,
    Look,
    Mark,
    Observation,
    OneToOne,
    Opinion,
    PhotoReviewed,
    ProbeAnalysed,
    Resolution,
    Reviewer,
    ReviewStep,
    Scored,
    SecondReview,
    Side,
)
from analyst_app.storage.case.records.exhibits import (
    LARGEST_CLOCK_OFFSET,
    Described,
    Exhibit,
    Intake,
    Reinstated,
    Rejected,
    Role,
    Withdrawn,
)
from analyst_app.storage.case.records.housekeeping import (
    CaseNote,
    Closed,
    Details,
    Export,
    Migrated,
    Validation,
)
from analyst_app.storage.case.records.searches import (
    Adjusted,
    Alert,
    ListedCandidate,
    LookAlike,
    PointsPlaced,
    Rechecked,
    Repeated,
    Search,
)
from analyst_app.storage.case.records.unknowns import (
    Cut,
    Dismissed,
    KeptFace,
    Move,
    Named,
    Regrouped,
    Scanned,
    Sought,
    Step,
    StoredSighting,
    StoredTrack,
    Undone,
)
from analyst_app.storage.stored import plain

__all__ = [
    "LARGEST_CLOCK_OFFSET",
    "Adjusted",
    "Alert",
    "CaseNote",
    "Closed",
    "Conclusion",
    "Cut",
    "Described",
    "Details",
    "Dismissed",
    "Displayed",
    "Exhibit",
    "Export",
    "Intake",
    "KeptFace",
    "KnownFace",
    "ListedCandidate",
    "Look",
    "LookAlike",
    "Mark",
    "MarkedView",
    "Migrated",
    "Move",
    "Named",
    "Observation",
    "OneToOne",
    "Opinion",
    "PhotoReviewed",
    "PointsPlaced",
    "ProbeAnalysed",
    "Rechecked",
    "Record",
    "Regrouped",
    "Reinstated",
    "Rejected",
    "Repeated",
    "Resolution",
    "ReviewStep",
    "Reviewer",
    "Role",
    "Scanned",
    "Scored",
    "Search",
    "SecondReview",
    "Side",
    "Sought",
    "Source",
    "Step",
    "StoredFace",
    "StoredSighting",
    "StoredTrack",
    "Undone",
    "Validation",
    "Withdrawn",
    "decode",
    "encode",
    "picture_key",
]

Record = (
    OneToOne
    | ProbeAnalysed
    | PhotoReviewed
    | Displayed
    | Observation
    | Opinion
    | Resolution
    | Scored
    | SecondReview
    | Exhibit
    | Intake
    | Rejected
    | Described
    | Withdrawn
    | Reinstated
    | Details
    | Closed
    | CaseNote
    | Validation
    | Export
    | Migrated
    | PointsPlaced
    | Adjusted
    | Search
    | Repeated
    | Rechecked
    | Scanned
    | Regrouped
    | Named
    | Dismissed
    | Undone
    | Sought
)


def encode(record: Record) -> tuple[str, dict[str, Any]]:
    """A log entry's action and data."""
    data = plain(record)
    return data.pop("action"), data


def decode(event: Event) -> Record:
    """Raises ValueError for an entry that this version could not have written."""
    try:
        data = {**event.data, "action": event.action}
        record: Record = msgspec.convert(data, Record)
    except (ValueError, TypeError, RecursionError) as error:
        raise ValueError(f"Log entry {event.number} cannot be understood: {error}.") from error
    return record
