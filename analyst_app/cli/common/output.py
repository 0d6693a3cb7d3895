"""What the commands that write a file share."""

from pathlib import Path

import click

from analyst_app.base.errors import Refusal
from analyst_app.workflows.export.destination import AlreadyExists, Destination

force_option = click.option("--force", is_flag=True, help="Replace the output file if it exists.")


def destination(path: Path, force: bool) -> Destination:
    """Refuses at once, before anything is opened or created."""
    to = Destination(path, replace=force)
    try:
        to.check()
    except AlreadyExists as refusal:
        raise Refusal(f"{refusal} Choose another name, or give --force.") from refusal
    return to
