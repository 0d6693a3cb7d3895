"""`analyst-app models`: list, download, add, choose and remove networks."""

from pathlib import Path

import click

from analyst_app.base.errors import Refusal
from analyst_app.cli.common.terminal import (
    PATH,
    json_option,
    print_json,
    print_table,
    progress_bar,
    warn,
)
from analyst_app.recognition.methods.embedding.onnx_network import PRESETS
from analyst_app.storage import networks
from analyst_app.workflows import network_setup


@click.group("models")
def command() -> None:
    """Manage the optional networks: YuNet finds faces and SFace recognises them."""


@command.command("list")
@json_option
def list_networks(as_json: bool) -> None:
    """Show each network, and check the installed ones against their hashes."""
    rows = [
        {
            "name": row.network.name,
            "job": row.job,
            "state": row.state,
            "preset": row.network.preset,
            "licence": row.published and row.published.licence,
            "sha256": row.network.sha256,
        }
        for row in network_setup.statuses()
    ]
    if as_json:
        print_json({"models": rows})
    else:
        header = ("Name", "Job", "State", "Preset", "Licence", "SHA-256")
        print_table(header, ([str(cell or "") for cell in row.values()] for row in rows))


@command.command()
def download() -> None:
    """Fetch YuNet and SFace from the Hugging Face hub. No other command uses the network."""
    wanted, failures = network_setup.missing(), []
    if not wanted:
        click.echo("YuNet and SFace are already installed.")
    for source in wanted:
        try:
            with progress_bar() as progress:
                network_setup.download(source, progress)
            click.echo(f"Installed {source.network.name}.")
        except Refusal as refusal:
            failures.append(str(refusal))
    if failures:
        raise Refusal("\n".join(failures))


@command.command()
@click.argument("file", type=PATH)
@click.option(
    "--preset",
    type=click.Choice(list(PRESETS)),
    help="An embedding network’s input scaling, which is otherwise found by testing it on faces. "
    "One that the test shows to be wrong is overruled. "
    + " ".join(f"{name}: {preset.summary}." for name, preset in PRESETS.items()),
)
def add(file: Path, preset: str | None) -> None:
    """Install an ONNX FILE and use it, or take YuNet and SFace from a folder."""
    with progress_bar() as progress:
        setups = network_setup.add(file, preset, progress)
    for setup in setups:
        _warn(setup)
        scaling = f", with the {setup.network.preset} preset" if setup.network.preset else ""
        click.echo(f"Installed {setup.network.name}{scaling}.")


@command.command()
@click.argument("name")
def use(name: str) -> None:
    """Switch to another installed embedding network."""
    with progress_bar() as progress:
        setup = network_setup.use(network_setup.named(name), progress)
    _warn(setup)
    click.echo(f"{setup.network.name} is in use.")


@command.command()
@click.argument("name")
def remove(name: str) -> None:
    """Uninstall a network."""
    network = network_setup.named(name)
    networks.remove(network)
    click.echo(f"Removed {network.name}.")


def _warn(setup: network_setup.Setup) -> None:
    if setup.warning:
        warn(setup.warning)
