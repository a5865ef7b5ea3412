"""Running the `curvescope` command in the test's own process."""

import io
from contextlib import redirect_stderr, redirect_stdout

from curvescope.workbench.cli import main


def cli(*arguments):
    """The exit status, and what went to standard output and standard error."""
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as exit_:
            status = exit_.code
    return status, out.getvalue(), err.getvalue()
