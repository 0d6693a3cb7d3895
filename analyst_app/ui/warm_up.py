"""Bring a gallery's templates up to date at once, so that the first search need not."""

import time

from analyst_app.base.progress import Progress
from analyst_app.storage.gallery import Gallery
from analyst_app.workflows.gallery.templates import update_templates

_LARGE, _HEAD_START = 10_000, 0.4
"""Checking this many templates takes every core, so the first thumbnails go ahead of it."""


def warm_up(gallery: Gallery, progress: Progress) -> None:
    if gallery.state().faces > _LARGE:
        time.sleep(_HEAD_START)
    update_templates(gallery, progress)
