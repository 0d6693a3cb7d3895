"""Check a gallery against its own log, and its originals against their hashes."""

from analyst_app.base.errors import Refusal, Unreachable, describe
from analyst_app.base.progress import Progress, silent
from analyst_app.storage.gallery import Gallery, Location
from analyst_app.storage.gallery.integrity import problems_of
from analyst_app.workflows.gallery.originals import missing_originals
from analyst_app.workflows.gallery.templates import default_encoders


def verify_gallery(location: Location, progress: Progress = silent) -> list[str]:
    """A sentence for each problem. Of a server's templates, only a sample is checked."""
    with Gallery.open(location, as_found=True) as gallery:
        problems = gallery.database.damage()
        if problems:
            return problems
        try:
            problems += problems_of(gallery.database, progress)
            if gallery.model_sha256():
                gallery.model()
            if gallery.shared and not problems:  # Otherwise the faces prove nothing.
                problems += gallery.store.false_templates(default_encoders(gallery), progress)
            problems += (
                f"The original of photo {photo.id} ({photo.subject}), {photo.origin.path}, "
                f"{fault}. If it is elsewhere, relink the gallery to its folder."
                for photo, fault in missing_originals(gallery, progress)
            )
        except Unreachable:
            raise
        except (Refusal, OSError) as error:
            problems.append(describe(error))
    return problems
