"""Where the program's own files live."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parents[1]


def resource(name: str) -> Path:
    """A shipped file: inside the package when installed, beside it in a checkout."""
    installed = _PACKAGE / "resources"
    return (installed if installed.is_dir() else _PACKAGE.parent / "resources") / name


def manual_folder() -> Path:
    """The manual's pages: among the resources when installed, and `docs` in a checkout."""
    return resource("docs") if resource("docs").is_dir() else _PACKAGE.parent / "docs"


def home() -> Path:
    """The folder for the user's settings and networks. It may not exist yet."""
    chosen = os.environ.get("ANALYST_APP_HOME")
    return Path(chosen) if chosen else platformdirs.user_data_path("analyst-app", appauthor=False)


def demo_folder() -> Path:
    return home() / "demo"


def is_demo(path: Path | None) -> bool:
    return path is not None and path.resolve().is_relative_to(demo_folder().resolve())
