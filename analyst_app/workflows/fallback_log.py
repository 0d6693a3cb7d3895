"""No search or export goes unlogged: the gallery takes it, else the case, else the user's log."""

from collections.abc import Mapping

from analyst_app.base.errors import Refusal, describe
from analyst_app.storage import personal_log
from analyst_app.storage.case import Case
from analyst_app.storage.gallery import Gallery
from analyst_app.storage.gallery.searches import LoggedSearch
from analyst_app.storage.stored import plain


def log_gallery_use(
    gallery: Gallery, action: str, data: Mapping[str, object], case: Case | None
) -> list[str]:
    """Gives warnings. `case` is one in which the caller goes on to record this use."""
    try:
        gallery.log(action, data)
    except Refusal as refusal:
        _refuse_if_shared(gallery, refusal)
        return [_log_elsewhere(gallery, action, data, case, refusal)]
    return []


def log_gallery_search(gallery: Gallery, search: LoggedSearch, case: Case | None) -> list[str]:
    """The same for a search."""
    try:
        gallery.log_search(search)
    except Refusal as refusal:
        _refuse_if_shared(gallery, refusal)
        return [
            _log_elsewhere(
                gallery, "search", _without_gallery_hashes(gallery, search), case, refusal
            )
        ]
    return []


def _refuse_if_shared(gallery: Gallery, why: Refusal) -> None:
    """Nobody may skip a server's log."""
    if gallery.shared:
        raise why


def _without_gallery_hashes(gallery: Gallery, search: LoggedSearch) -> dict[str, object]:
    """Another user's erasure cannot reach this one's log, so a gallery photo goes by its id."""
    entry = plain(search)
    for origin in (view["origin"] for view in entry["views"]):
        if photos := gallery.photos_of_file(origin["sha256"]):
            origin["sha256"] = f"photo {photos[0].id}"
    return entry


def _log_elsewhere(
    gallery: Gallery, action: str, data: Mapping[str, object], case: Case | None, why: Refusal
) -> str:
    if case and case.writable:
        return f"{why} This {action} is logged in the case instead."
    return log_personally(action, {**data, "gallery_digest": gallery.state().digest}, str(why))


def log_personally(action: str, data: Mapping[str, object], why: str) -> str:
    """Gives the warning that tells the user so. What cannot be logged at all is refused."""
    try:
        personal_log.append(action, data)
    except (Refusal, OSError) as error:
        raise Refusal(
            f"This {action} was refused, because it cannot be logged. {why} "
            f"Your personal log failed too. {describe(error)}"
        ) from error
    return (
        f"{why} This {action} is logged instead, without names, "
        f"in your personal log, {personal_log.folder()}."
    )
