"""A gallery's annotations as a face list."""

from analyst_app.base.progress import Progress, silent
from analyst_app.evidence.files import hash_file
from analyst_app.evidence.lists.face_list import write_face_list
from analyst_app.storage.case import Case
from analyst_app.storage.gallery import Gallery
from analyst_app.workflows.export.destination import Destination
from analyst_app.workflows.export.writing import FACE_LIST, exporting
from analyst_app.workflows.fallback_log import log_gallery_use
from analyst_app.workflows.gallery.curate import listed_photos


def export_face_list(
    gallery: Gallery, to: Destination, case: Case | None = None, progress: Progress = silent
) -> tuple[int, list[str]]:
    """Gives the number of photos, and warnings."""
    with exporting(FACE_LIST, to, case) as export:
        count = write_face_list(export.file, listed_photos(gallery, progress))
        entry = {"photos": count, "sha256": hash_file(export.file)}
        export.warnings.extend(log_gallery_use(gallery, "export", entry, case))
    return count, export.warnings
