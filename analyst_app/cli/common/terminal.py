"""Results to standard output; progress and warnings to standard error. Names stay plain text."""

import glob
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click

from analyst_app.base.progress import Progress
from analyst_app.storage.server.address import located

Command = Callable[..., None]
PATH = click.Path(path_type=Path)
GALLERY = located
"""A folder, or a postgresql:// URL."""
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
_VISIBLE = {code: f"\\x{code:02x}" for code in (*range(9), *range(11, 32), *range(127, 160))}
"""A file's name may hold the codes that steer a terminal."""


def paths_argument(
    name: str, metavar: str, *, required: bool = False
) -> Callable[[Command], Command]:
    """Any number of paths. Windows' shells leave wildcards to the program."""

    def expand(_: click.Context, __: click.Parameter, paths: Sequence[Path]) -> Sequence[Path]:
        if sys.platform == "win32":
            paths = tuple(match for path in paths for match in matching(path))
        return paths

    return click.argument(
        name, metavar=metavar, type=PATH, nargs=-1, required=required, callback=expand
    )


def matching(path: Path) -> list[Path]:
    """Only * and ? are wild, as no name on Windows holds them. With no match, the path itself."""
    pattern = path.drive + os.fspath(path).removeprefix(path.drive).replace("[", "[[]")
    return sorted(map(Path, glob.glob(pattern, recursive=True))) or [path]  # noqa: PTH207


def print_json(result: object) -> None:
    click.echo(json.dumps(result, allow_nan=False))


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]], title: str = "") -> None:
    from rich import box  # On use, as the window opens through this module too.
    from rich.console import Console
    from rich.table import Table

    table = Table(*header, title=title or None, title_justify="left", box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*(cell.translate(_VISIBLE) for cell in row))
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = 10_000  # A pipe has no edge to cut a name at.
    console.print(table)


def warn(message: str) -> None:
    click.echo(f"Warning: {message.translate(_VISIBLE)}", err=True)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A progress callback that draws a bar when standard error is a terminal."""
    from rich.console import Console
    from rich.progress import Progress as Bar

    console = Console(stderr=True)
    with Bar(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("", total=None)
        yield lambda stage, done, total: bar.update(
            task, description=stage, completed=done, total=total or None
        )
