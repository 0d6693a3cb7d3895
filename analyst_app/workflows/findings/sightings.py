"""Where an unknown was seen, telling what a reviewer compared from what was only grouped."""

from collections.abc import Iterable
from dataclasses import dataclass

from analyst_app.storage.case.examinations import Examination
from analyst_app.storage.case.exhibits import ExhibitState
from analyst_app.storage.case.history import History
from analyst_app.workflows.case.evidence_text import clock_offset
from analyst_app.workflows.evidence import whereabouts

COMPARED, GROUPED = "Compared", "Only grouped"
ABOUT_GROUPING = (
    "An opinion covers only the pictures that a reviewer compared. The other sightings were "
    "grouped with them as one person, by the program or the analyst, and that can be wrong."
)


@dataclass(frozen=True)
class SightingLine:
    compared: bool
    where: str

    @property
    def status(self) -> str:
        return COMPARED if self.compared else GROUPED


def sighting_lines(
    history: History, unknown: int, reviews: Iterable[Examination]
) -> list[SightingLine]:
    """Those that these examinations compared come first."""
    frames: dict[int, set[int | None]] = {}
    for picture in (it for each in reviews if each.person for it in each.compared().values()):
        frames.setdefault(picture.track, set()).add(picture.view.source.origin.frame)
    lines = []
    for number, track in whereabouts.in_order(history, history.sorting.unknowns[unknown]):
        seen = sorted(frame for frame in frames.get(number, ()) if frame is not None)
        part = seen and len(track.sightings) > 1
        which = f"; compared in frame {', '.join(map(str, seen))}" if part else ""
        note = clock_note(history.exhibits[track.origin.sha256])
        timed = f" ({note})" if whereabouts.began(history, track) else ""
        where = whereabouts.of_track(history, track) + timed + which
        lines.append(SightingLine(number in frames, where))
    return sorted(lines, key=lambda line: not line.compared)


def clock_note(exhibit: ExhibitState) -> str:
    if exhibit.clock_offset:
        return f"clock corrected by {clock_offset(exhibit.clock_offset)}"
    return "the recorder’s clock, uncorrected"


def withdrawn_exhibits(history: History) -> list[ExhibitState]:
    return [each for each in history.exhibits.values() if each.withdrawn is not None]
