"""`examsmith serve`."""

import webbrowser
from contextlib import suppress
from pathlib import Path
from threading import Thread

import click

from . import options
from .options import option
from .shell import Command, word
from .streams import OutputLost


@click.command("serve", cls=Command)
@option("--port", type=click.IntRange(0, 65535), metavar="N", help="web.port_help")
@option("--no-browser", is_flag=True, help="web.no_browser_help")
@option("--workspace", type=click.Path(path_type=Path), metavar="DIR", help="web.workspace_help")
@options.lang
@options.bank
def command(
    port: int | None, no_browser: bool, workspace: Path | None, lang: str, bank: tuple[Path, ...]
) -> None:
    from ..web.app import create_app
    from ..web.server import Server

    server = Server(create_app(bank, lang, workspace=workspace), port)
    with suppress(KeyboardInterrupt):
        with suppress(OutputLost):
            click.echo(word("web.serving", address=server.address))
        if not no_browser:  # Some browsers return only once they are closed.
            Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
        server.run()
