"""Keep a gallery's templates in step with its model and the installed network."""

from analyst_app.base.progress import Progress, silent
from analyst_app.recognition.protocols import Encoder
from analyst_app.recognition.registry import calibration_encoders, stored_encoders
from analyst_app.storage.gallery import Gallery
from analyst_app.workflows.loaded_models import load_models


def default_encoders(gallery: Gallery) -> list[Encoder]:
    """Those that are kept of every face, for a search with the default methods."""
    return stored_encoders(load_models(gallery.model()))


def update_templates(
    gallery: Gallery, progress: Progress = silent, *, calibrate: bool = True
) -> None:
    """Make what is missing, damaged or from another model. Stopped, it resumes where it was.

    Without `calibrate`, what only a poor probe needs is left to the first search with one.
    """
    models = load_models(gallery.model())
    stored = stored_encoders(models)
    encoders = [*stored, *calibration_encoders(models)]
    gallery.searchable(encoders if calibrate else stored, progress)
    if gallery.database.writable:
        gallery.drop_superseded(encoders)
        if models.network:
            gallery.log_network(models.network.name)
