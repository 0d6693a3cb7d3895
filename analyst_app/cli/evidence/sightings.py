"""Where a face was seen, as JSON and in words."""

from collections.abc import Iterator

from analyst_app.storage.case.history import History
from analyst_app.storage.case.records import StoredSighting, StoredTrack


def sightings_as_json(history: History, track: StoredTrack) -> Iterator[dict[str, object]]:
    return (sighting_as_json(history, track, each) for each in track.sightings)


def sighting_as_json(
    history: History, track: StoredTrack, sighting: StoredSighting
) -> dict[str, object]:
    origin = track.origin
    exhibit = history.exhibits[origin.sha256]
    time = exhibit.true_time(origin, sighting.seconds)
    optional = {
        "member": origin.member or exhibit.file.member,
        "page": origin.page,
        "record": origin.record,
        "stream": origin.stream,
        "camera": exhibit.camera,
        "time": time and time.isoformat(timespec="milliseconds"),
        "aspect": origin.aspect,
        "quarter_turns": track.faces[0].view.adjustments.quarter_turns % 4,
    }
    return {
        "path": exhibit.file.copied_from,
        "exhibit": exhibit.number,
        "frame": sighting.frame,
        "right_eye": sighting.eyes.right_eye,
        "left_eye": sighting.eyes.left_eye,
    } | {name: value for name, value in optional.items() if value}
