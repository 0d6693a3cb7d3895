"""Fit a generic model on people who will not be searched for."""

import zipfile
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress, silent
from analyst_app.evidence.lists.options import ReadOptions
from analyst_app.evidence.lists.sources import read_source
from analyst_app.recognition import registry
from analyst_app.recognition.models import GenericModel
from analyst_app.storage.model_file import model_bytes
from analyst_app.workflows.export.destination import Destination
from analyst_app.workflows.export.writing import MODEL, Unfinished, exporting
from analyst_app.workflows.training.labelled import (
    Failed,
    Loaded,
    load_faces,
    named_apart,
)

MAX_PHOTOS = 50_000


@dataclass(frozen=True)
class Training:
    model: GenericModel
    photos: int
    skipped: list[Failed]

    @property
    def summary(self) -> str:
        skipped = f"; {len(self.skipped):,} skipped" if self.skipped else ""
        return f"Trained on {self.photos:,} photos of {len(self.model.people):,} people{skipped}."


def fit(
    source: Path,
    methods: Sequence[str],
    progress: Progress = silent,
    options: ReadOptions | None = None,
) -> Training:
    """Fit what these methods need on a face list or a labelled folder."""
    entries = read_source(source, options, progress)
    if len(entries) > MAX_PHOTOS:
        raise Refusal(f"{source} has {len(entries):,} photos; training takes {MAX_PHOTOS:,}.")
    outcomes = load_faces(named_apart(entries)[0], progress)
    loaded = [each for each in outcomes if isinstance(each, Loaded)]
    skipped = [each for each in outcomes if isinstance(each, Failed)]
    if skipped and not loaded:
        raise Refusal(f"No photo of {source} can be used. The first: {skipped[0].reason}")
    model = GenericModel.fit(
        [each.face for each in loaded],
        [each.entry.subject for each in loaded],
        registry.components_for(methods),
        source.name,
        progress,
    )
    return Training(model, len(loaded), skipped)


def model_output(source: Path, to: Destination) -> AbstractContextManager[Unfinished]:
    require_place_for_model(source, to)
    return exporting(MODEL, to)


def require_place_for_model(source: Path, to: Destination) -> None:
    """A model's file may have any suffix, so its content tells whether it may be replaced."""
    path = to.path
    other_file = path.is_file() and path.stat().st_size and not _is_model(path)
    if other_file or path.resolve() == source.resolve():
        raise Refusal(f"{path} cannot be the model's file: choose a new file name.")


def _is_model(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return any(name.endswith(".npy") for name in archive.namelist())


def train(
    source: Path, to: Destination, progress: Progress = silent, options: ReadOptions | None = None
) -> Training:
    """Fit every method's parts and save them."""
    with model_output(source, to) as export:
        training = fit(source, registry.all_names(), progress, options)
        export.file.write_bytes(model_bytes(training.model))
    return training
