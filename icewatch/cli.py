"""The command line: finds the commands, runs one, and turns whatever goes wrong into one line."""

import importlib
import os
import pkgutil
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from icewatch import __version__, commands
from icewatch.output import complain, describe
from rules.errors import Refused

BAD_INPUT = 2
OUR_FAULT = 70
INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    arguments = list(sys.argv[1:] if arguments is None else arguments) or ["--help"]
    try:
        return _app(arguments[0])(arguments, prog_name="icewatch", standalone_mode=False) or 0
    except typer.TyperException as error:
        command = f" {arguments[0]}" if arguments[0] in _names() else ""
        complain(f"{error.format_message().rstrip()} (See `icewatch{command} --help`.)")
        return BAD_INPUT
    except (typer.Abort, KeyboardInterrupt):
        return INTERRUPTED
    except Exception as error:
        if os.environ.get("ICEWATCH_DEBUG"):
            raise
        if isinstance(error, Refused | OSError):
            complain(describe(error))
            return BAD_INPUT
        complain(f"Icewatch itself failed ({type(error).__name__}: {error}). Set ICEWATCH_DEBUG=1 to see where.")
        return OUR_FAULT


def _names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(commands.__path__)]


def _app(asked: str) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,
        # Rich's help pages take longer to import than all the rest.
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
    )
    app.callback()(_icewatch)
    for name in [asked] if asked in _names() else _names():
        app.command(name)(importlib.import_module(f"{commands.__name__}.{name}").command)
    return app


def _show_version(asked: bool) -> None:
    if asked:
        print(f"icewatch {__version__}")
        raise typer.Exit


def _icewatch(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version and exit.", callback=_show_version, is_eager=True)
    ] = False,
) -> None:
    """A camera referee for Looney Pyramids. Start with `icewatch demo`."""
