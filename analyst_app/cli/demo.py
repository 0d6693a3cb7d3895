"""`analyst-app demo`."""

import click

from analyst_app import ui
from analyst_app.cli.common.candidates import print_result
from analyst_app.cli.common.terminal import progress_bar
from analyst_app.workflows.demo import prepare_demo, sample_photos, search_demo


@click.command("demo")
def command() -> None:
    """Open the sample gallery with a finished search. With no display, print that search."""
    sample_photos()  # Better refused here than in a window with nothing to show.
    reason = ui.why_no_window()
    if reason is None:
        ui.launch_demo()
        return
    with progress_bar() as progress:
        demo = prepare_demo(progress)
        result = search_demo(demo, progress)
    click.echo(f"Searched {demo.gallery} for {demo.probe.name}, a photo that was held back.")
    print_result(result)
    click.echo(demo.advice)
    click.echo(f"No window opened. {reason}", err=True)
