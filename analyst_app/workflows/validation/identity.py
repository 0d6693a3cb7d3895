"""What a validation ran on and with, so that an auditor can tell whether it is the same again."""

import hashlib
import platform
from collections import Counter
from collections.abc import Iterable, Sequence

import cv2
import numpy as np
import PIL

from analyst_app import __version__
from analyst_app.base.wording import counted
from analyst_app.workflows.validation.evaluation import Evaluation
from analyst_app.workflows.validation.trial import Trial, TrialPhoto

Facts = list[tuple[str, str]]


def photos_digest(photos: Iterable[TrialPhoto]) -> str:
    """What `sha256sum PHOTOS | cut -c1-64 | sort | sha256sum` gives."""
    return _digest(each.origin.sha256 for each in photos)


def data_sets(trial: Trial) -> dict[str, tuple[str, Facts]]:
    """Each set's description and hashes. They cover the photos that were used."""
    sources = trial.sources
    sets = (
        ("Gallery", sources.gallery, trial.gallery),
        ("Probes", sources.probes or sources.gallery, trial.probes),
        ("Strangers", sources.strangers, trial.true_strangers),
        ("Generic set", sources.generic, trial.generic),
    )
    found = {}
    for title, path, photos in sets:
        if path:
            hashes = [("Photos", photos_digest(photos)), ("Labels and points", _labels(photos))]
            hashes.append(("The list's file", trial.list_hashes.get(path, "")))
            if trial.enrolled and title == "Gallery":
                hashes.append(("The gallery's state", trial.enrolled.snapshot.state.digest))
            found[title] = f"{sources.name_of(path)}: {_description(photos)}", hashes
    return found


def versions(evaluation: Evaluation) -> Facts:
    import scipy

    models = evaluation.ranker.models
    network, generic = models.network, models.generic
    libraries = {"NumPy": np, "SciPy": scipy, "OpenCV": cv2, "Pillow": PIL}
    return [
        ("Software", f"Face Analyst {__version__}"),
        ("Generic model", f"Fitted on {generic.source}\n{generic.sha256 or 'for this run'}"),
        ("Face network", f"{network.name}\n{network.fingerprint}" if network else "None"),
        ("Libraries", ", ".join(f"{name} {it.__version__}" for name, it in libraries.items())),
        ("System", f"Python {platform.python_version()}, {platform.system()} {platform.machine()}"),
    ]


def _description(photos: Sequence[TrialPhoto]) -> str:
    people = counted(len({each.entry.subject for each in photos}), "person", "people")
    words = f"{counted(len(photos), 'photo')} of {people}."
    if not photos:
        return words
    low, middle, high = np.percentile([it.landmarks.eye_distance for it in photos], (5, 50, 95))
    placers = Counter(each.placed_by for each in photos).most_common()
    placed = ", ".join(f"{by} ({count:,})" for by, count in placers)
    return (
        f"{words} The eyes are typically {middle:.0f} pixels apart ({low:.0f} to {high:.0f} in "
        f"nine photos of ten). Points placed by: {placed}."
    )


def _labels(photos: Iterable[TrialPhoto]) -> str:
    def line(photo: TrialPhoto) -> str:
        points = (f"{value:.2f}" for point in photo.landmarks.named.values() for value in point)
        return "\t".join((photo.origin.sha256, photo.entry.subject, *points))

    return _digest(map(line, photos))


def _digest(lines: Iterable[str]) -> str:
    text = "".join(f"{line}\n" for line in sorted(lines))
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()
