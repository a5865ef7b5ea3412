"""The `curvescope` command. Each module of `commands` is one subcommand."""

import argparse
import importlib
import os
import pkgutil
import sys
from collections.abc import Sequence
from importlib.metadata import version
from typing import NoReturn

from . import commands
from .errors import BuildError

FAILED = 1
BAD_USAGE = 2
INTERRUPTED = 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(BAD_USAGE, f"{self.prog}: {message} (see {self.prog} --help)\n")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="curvescope", description="Curve cryptography in hardware, step by step.")
    parser.add_argument("--version", action="version", version=version("curvescope"))
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for found in pkgutil.iter_modules(commands.__path__):
        module = importlib.import_module(f".{found.name}", commands.__name__)
        summary = (module.__doc__ or "").splitlines()[0]
        subparser = subparsers.add_parser(found.name, help=summary, description=module.__doc__)
        module.configure(subparser)
        subparser.set_defaults(command=module.main)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        status = int(options.command(options) or 0)
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except ModuleNotFoundError as error:
        return _fail(_what_to_install(error), FAILED)
    except (BuildError, ImportError) as error:
        return _fail(str(error), FAILED)
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        return _fail(cause, BAD_USAGE)
    except (ValueError, TypeError) as error:
        return _fail(str(error), BAD_USAGE)
    except KeyboardInterrupt:
        return _fail("interrupted", INTERRUPTED)


def _what_to_install(error: ModuleNotFoundError) -> str:
    if (error.name or "").partition(".")[0] == "sage":
        return "this needs SageMath: conda install -c conda-forge sage"
    return f"{error}; try: pip install 'curvescope[all]'"


def _fail(cause: str, status: int) -> int:
    print(f"curvescope: {cause}", file=sys.stderr)
    return status
