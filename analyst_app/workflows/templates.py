"""Keep a gallery's templates in step with its model and the installed network."""

from analyst_app.progress import Progress, silent
from analyst_app.recognition.method import Encoder
from analyst_app.recognition.registry import calibration_encoders, stored_encoders
from analyst_app.storage.gallery import Gallery
from analyst_app.workflows.toolkit import load_toolkit


def default_encoders(gallery: Gallery) -> list[Encoder]:
    """Those that are kept of every face, for a search with the default methods."""
    return stored_encoders(load_toolkit(gallery.model()))


def update_templates(gallery: Gallery, progress: Progress = silent) -> None:
    """Make what is missing, damaged or from another model. Stopped, it resumes where it was."""
    toolkit = load_toolkit(gallery.model())
    encoders = [*stored_encoders(toolkit), *calibration_encoders(toolkit)]
    gallery.cohort(encoders, progress)
    if gallery.database.writable:
        gallery.drop_superseded(encoders)
