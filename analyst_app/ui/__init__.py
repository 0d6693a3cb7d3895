"""The window. This is its front door, and it loads Qt only when called."""

import os

from analyst_app.base.errors import Refusal
from analyst_app.storage.server.address import Location


def why_no_window() -> str | None:
    try:
        from analyst_app.ui.shell.application import has_display
    except ImportError as error:
        return f"Qt could not be loaded ({error}). See docs/install.md for the libraries it needs."
    if has_display():
        return None
    if os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        return "Qt could not use the display. See docs/install.md for the libraries it needs."
    return "There is no display: neither DISPLAY nor WAYLAND_DISPLAY is set."


def launch(folder: Location | None = None, demo: bool = False) -> None:
    """Open the window, on a gallery or case or on the demo, and return when it closes."""
    if reason := why_no_window():
        raise Refusal(f"The window cannot open. {reason}")
    from analyst_app.ui.shell import application
    from analyst_app.ui.views.common import commands

    window = application.open_window()
    if demo:
        commands.open_demo(window.session)
    elif folder:
        commands.open_folder(window.session, folder)
    application.run(window)


def launch_demo() -> None:
    launch(demo=True)
