"""Copy a gallery to a server, or back into a folder."""

from analyst_app.base.progress import Progress, silent
from analyst_app.recognition.registry import calibration_encoders, stored_encoders
from analyst_app.storage.gallery import Gallery, GalleryState, Location
from analyst_app.storage.gallery.copying import copy_rows, copy_templates, require_vacant
from analyst_app.workflows.fallback_log import log_gallery_use
from analyst_app.workflows.gallery.creation import require_place_for_gallery
from analyst_app.workflows.loaded_models import load_models


def copy_gallery(
    source: Gallery, target: Location, progress: Progress = silent
) -> tuple[GalleryState, list[str]]:
    """Gives what the copy holds, and warnings. It is logged first, so both logs show it."""
    source.store.require_administrator()
    require_place_for_gallery(target)
    require_vacant(target)
    models = load_models(source.model())
    warnings = log_gallery_use(source, "copy gallery", {}, None)
    copy_rows(source, target, progress)
    with Gallery.open(target) as copy:
        encoders = [*stored_encoders(models), *calibration_encoders(models)]
        copy_templates(source, copy, encoders, progress)
        return copy.state(), warnings
