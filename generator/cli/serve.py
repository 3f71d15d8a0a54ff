"""`examsmith serve`."""

import os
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
@options.workspace
@options.lang
@options.bank
def command(
    port: int | None, no_browser: bool, workspace: Path | None, lang: str, bank: tuple[Path, ...]
) -> None:
    from ..web.app import create_app
    from ..web.server import Server

    server = Server(create_app(bank, lang, workspace=workspace))
    with suppress(KeyboardInterrupt), server.claimed() as is_first:
        if is_first:
            server.listen(port)
        address, file = server.entrance()
        with suppress(OutputLost):
            click.echo(word("web.serving" if is_first else "web.already_serving", address=address))
        if not no_browser:  # Some browsers return only once they are closed.
            # Windows takes a path, and so needs to decode no escaped Korean user name.
            target = str(file) if os.name == "nt" else file.as_uri()
            Thread(target=webbrowser.open, args=[target], daemon=is_first).start()
        if is_first:
            server.run()
