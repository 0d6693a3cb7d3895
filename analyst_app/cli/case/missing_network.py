"""What `search` and `repeat` offer when a gallery's network is not in use."""

from collections.abc import Iterator
from contextlib import contextmanager

import click

from analyst_app.base.errors import Refusal
from analyst_app.workflows.search.missing_network import NetworkMissing

without_network_option = click.option(
    "--without-network", is_flag=True, help="Go on although the gallery's network is not in use."
)


@contextmanager
def advising_on_network() -> Iterator[None]:
    try:
        yield
    except NetworkMissing as missing:
        raise Refusal(
            f"{missing} Install it with “analyst-app models download” (SFace) or "
            "“analyst-app models add FILE”, or go on with --without-network."
        ) from missing
