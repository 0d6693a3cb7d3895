"""The options that choose and tune the methods, for `search` and `evaluate`."""

import math
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from analyst_app.base.errors import Refusal
from analyst_app.cli.common.terminal import Command
from analyst_app.recognition import registry
from analyst_app.recognition.protocols import Settings


def method_options(methods_help: str) -> Callable[[Command], Command]:
    """The command is called with `methods`, a tuple of known names, and `settings`."""

    def decorate(command: Command) -> Command:
        @click.option("--methods", default="", metavar="A,B", callback=_known, help=methods_help)
        @click.option(
            "--features",
            type=click.IntRange(1),
            default=Settings.features,
            show_default=True,
            help="m: how many eigenfaces or components to use.",
        )
        @click.option(
            "--eta",
            type=click.FloatRange(0, 1),
            default=Settings.eta,
            show_default=True,
            help="The generic set's share in selecting eigenfaces.",
        )
        @click.option(
            "--drop", type=click.IntRange(0), default=0, help="Leading eigenfaces to leave out."
        )
        @wraps(command)
        def with_settings(features: int, eta: float, drop: int, **others: Any) -> None:
            if math.isnan(eta):  # It passes any range check.
                raise click.BadParameter("it must be a number.", param_hint="--eta")
            command(settings=Settings(features, eta, drop), **others)

        return with_settings

    return decorate


def _known(ctx: click.Context, option: click.Parameter, text: str) -> tuple[str, ...]:
    try:
        return registry.checked(text.split(","))
    except Refusal as error:
        raise click.BadParameter(str(error)) from error
