"""The stand-alone folder's second program on Windows, which has no console."""

from analyst_app.cli.main import window

window()
