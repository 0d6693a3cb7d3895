"""Fit the two small models that look at one face: the point refiner, and the one for coverings."""

import os
import zlib
from pathlib import Path

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress, silent
from analyst_app.evidence.lists.options import ReadOptions
from analyst_app.evidence.lists.sources import read_source
from analyst_app.faces.detection.training import MOST_COPIES, fit_refiner
from analyst_app.faces.simulation.masks import fit_covering
from analyst_app.recognition.models import GenericModel
from analyst_app.storage.model_file import model_bytes
from analyst_app.workflows.export.destination import Destination
from analyst_app.workflows.loaded_models import COVERING_COMPONENT
from analyst_app.workflows.locate import REFINER_COMPONENT
from analyst_app.workflows.training.generic_model import model_output
from analyst_app.workflows.training.labelled import Loaded, load_faces

FEWEST_PHOTOS = 20
FITS = {REFINER_COMPONENT: fit_refiner, COVERING_COMPONENT: fit_covering}


def train_face_model(
    name: str,
    source: Path,
    to: Destination,
    progress: Progress = silent,
    options: ReadOptions | None = None,
) -> None:
    """Fit one of `FITS` on the rows of a face list that mark both eyes and the mouth."""
    with model_output(source, to) as export:
        entries = read_source(source, options, progress)
        marked = [entry for entry in entries if entry.landmarks and entry.landmarks.mouth]
        marked.sort(key=lambda entry: zlib.crc32(os.fsencode(entry.path.name)))  # In any order.
        outcomes = load_faces(marked[:MOST_COPIES], progress)
        faces = [each.face for each in outcomes if isinstance(each, Loaded)]
        if len(faces) < FEWEST_PHOTOS:
            raise Refusal(
                f"{source}: this model needs {FEWEST_PHOTOS} readable photos with both eyes and "
                f"the mouth marked, and there are {len(faces)}."
            )
        model = GenericModel({name: FITS[name](faces, progress)}, source.name)
        export.file.write_bytes(model_bytes(model))
