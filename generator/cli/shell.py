"""click, made to speak the user's language and to end every user's mistake in one message."""

import atexit
import os
import re
import sys
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from contextvars import ContextVar
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

import click

from ..causes import cause
from ..errors import UserError, unknown
from ..notices import Notice, listening
from ..parallel import MAY_FORK
from ..wording import LANGUAGES, default_language, say, templates
from .streams import ReaderLeft, prepare_streams

# Help and errors need it before click has parsed `--lang`.
LANG: ContextVar[str] = ContextVar("lang", default="en")
_MARGINS = 4  # cells, before and between the two columns of the help


def word(key: str, **values: object) -> str:
    return say(key, LANG.get(), **values)


def _placeholders(usage: str) -> str:
    """`--roster FILE`, with FILE in the user's language."""
    names = templates("placeholders", LANG.get())
    return re.sub(r"[\w-]+", lambda found: names.get(f"placeholders.{found[0]}", found[0]), usage)


def _write_list(formatter: click.HelpFormatter, rows: Sequence[tuple[str, str]]) -> None:
    """click's own `write_dl` would count a Korean letter as one cell, but it loads faster."""
    if LANG.get() == "en":
        formatter.write_dl(rows)
        return
    from ..writers.terminal import columns, wrapped

    room = formatter.width - max(len(name) for name, _ in rows) - _MARGINS
    cells = [
        ("", "" if later else name, line)
        for name, about in rows
        for later, line in enumerate(wrapped(about, room))
    ]
    formatter.write(columns(cells) + "\n")


class Option(click.Option):
    """Its `help` is a key of the wording."""

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        record = super().get_help_record(ctx)
        return record and (_placeholders(record[0]), word(self.help or ""))


class Command(click.Command):
    """Its help is the wording `commands.NAME`, and `commands.NAME_more` below that."""

    def get_help_option(self, ctx: click.Context) -> click.Option | None:
        if option := super().get_help_option(ctx):
            option.help = word("cli.help")
        return option

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        pieces = _placeholders(" ".join(self.collect_usage_pieces(ctx)))
        formatter.write_usage(ctx.command_path, pieces, prefix=word("cli.usage") + " ")
        about = "\n".join([word(f"commands.{self.name}"), "", word(f"commands.{self.name}_more")])
        formatter.write("\n" + "".join(f"  {line}".rstrip() + "\n" for line in about.splitlines()))
        with formatter.section(word("cli.options")):
            options = [p for p in self.get_params(ctx) if isinstance(p, click.Option)]
            _write_list(formatter, [r for p in options if (r := p.get_help_record(ctx))])


class Commands(Command, click.Group):
    def __init__(self, name: str, modules: dict[str, str], hidden: Collection[str]) -> None:
        version = Option(
            ["--version"], is_flag=True, is_eager=True, expose_value=False, callback=_version,
            help="cli.version",
        )  # fmt: skip
        lang = Option(
            ["--lang"], metavar="en|ko", expose_value=False, callback=known_language,
            help="cli.lang",
        )  # fmt: skip
        settings = {"help_option_names": ["-h", "--help"], "max_content_width": 100}
        super().__init__(name, params=[version, lang], context_settings=settings)
        self.modules, self.unlisted = modules, hidden

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for name in self.modules if name not in self.unlisted]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in self.modules:
            command: Command = import_module(f".{self.modules[cmd_name]}", __package__).command
            command.short_help = word(f"commands.{cmd_name}")
            return command
        if ctx.resilient_parsing:
            return None
        raise unknown("command", cmd_name, self.list_commands(ctx))

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        super().format_help(ctx, formatter)
        with formatter.section(word("cli.commands")):
            _write_list(formatter, [(n, word(f"commands.{n}")) for n in self.list_commands(ctx)])

    def main(self, args: Sequence[str] | None = None, *more: Any, **named: Any) -> NoReturn:
        LANG.set(_language(sys.argv[1:] if args is None else args))
        at_the_very_end = ExitStack()
        if args is None:  # As a program, not under test.
            _prepare_process()
            atexit.register(at_the_very_end.close)  # Before any other, and so run after them.
        try:
            named["standalone_mode"] = False
            with listening(_show_notice):
                arguments = _arguments() if args is None else args
                code: int | None = super().main(arguments, *more, **named)
        except click.exceptions.NoArgsIsHelpError as error:
            click.echo(error.format_message())
            code = 0
        except click.UsageError as error:
            _fail(_reworded(error), code=2)
        except ReaderLeft:
            code = 1
        except UserError as error:
            _fail(error, code=1)
        except OSError as error:
            path = f"{str(error.filename)[:100]}: " if error.filename else ""
            _fail(UserError("errors.system", path=path, detail=error), code=1)
        except UnicodeEncodeError:
            _fail(UserError("errors.not_unicode"), code=1)
        except click.Abort:
            code = 130
        if args is None:  # Python would free every object, which is a twentieth of a small job.
            at_the_very_end.callback(os._exit, code or 0)
            at_the_very_end.callback(sys.stdout.flush)
        sys.exit(code or 0)


def _language(args: Sequence[str]) -> str:
    found = re.findall(r"\0--lang[=\0](\w+)", "\0" + "\0".join(args))
    return found[-1].lower() if found and found[-1].lower() in LANGUAGES else default_language()


def known_language(context: click.Context, _: click.Parameter, name: str | None) -> str | None:
    if name is not None and name.strip().lower() not in LANGUAGES and not context.resilient_parsing:
        raise unknown("language", name, LANGUAGES)
    return name


def _arguments() -> list[str]:
    """Windows' shells leave `~` and `*.jpg` to the program.

    click's own expansion would also take `scores[1].xlsx`, a browser's name for a download, as a
    pattern for `scores1.xlsx`, and would rewrite a title that has `$` or `%`.
    """
    if sys.platform != "win32":
        return sys.argv[1:]
    from glob import glob

    expanded: list[str] = []
    for given in sys.argv[1:]:
        text = str(Path.home()) + given[1:] if re.match(r"~([/\\]|$)", given) else given
        is_pattern = "*" in text or "?" in text
        expanded += (is_pattern and glob(text.replace("[", "[[]"))) or [text]  # noqa: PTH207
    return expanded


def _prepare_process() -> None:
    MAY_FORK.set(True)
    prepare_streams()


def _version(ctx: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        click.echo(f"examsmith {version('examsmith')}")
        ctx.exit()


def _reworded(error: click.UsageError) -> UserError:
    ctx = error.ctx
    if isinstance(error, click.NoSuchOption) and ctx:
        known = [name for param in ctx.command.params for name in param.opts if name[0] == "-"]
        return unknown("option", error.option_name, known)
    hint = f"{ctx.command_path if ctx else 'examsmith'} --help"
    if isinstance(error, click.BadParameter) and error.param:
        key = "missing" if isinstance(error, click.MissingParameter) else "bad_value"
        name = _placeholders(error.param.get_error_hint(ctx))
        return UserError(f"cli.{key}", name=name, detail=cause(error.message), hint=hint)
    return UserError("cli.bad_usage", detail=cause(error.format_message()), hint=hint)


def _message(problem: UserError) -> str:
    """The web app shows the same sentences, so the `flag` that helps is named only here."""
    text, flag = problem.message(LANG.get()), problem.values.get("flag")
    return word("cli.with_flag", message=text, flag=flag) if flag else text


def _show_notice(notice: Notice) -> None:
    click.echo(_message(notice), err=True)


def _fail(error: UserError, code: int) -> NoReturn:
    click.echo(word("cli.error", message=_message(error)), err=True)
    sys.exit(code)
