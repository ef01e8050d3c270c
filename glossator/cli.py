"""The `glossator` command."""

import gc
import os
import signal
import sys
from typing import Annotated

import typer

from glossator.commands import (
    corpora,
    corpus,
    curate,
    curate_translate,
    enrich,
    export,
    kg,
    serve,
    sparql,
    study,
    study_run,
)
from glossator.commands.options import WorkspaceOption, note
from ontology.version import __version__
from workspace.errors import GlossatorError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(enrich.enrich)
app.command()(kg.init)
kg.app.command()(export.export)
kg.app.command()(corpora.publish)
kg.app.command()(corpora.withdraw)
kg.app.command()(corpora.corpora)
app.add_typer(kg.app, name="kg")
app.command()(sparql.sparql)
app.command()(serve.serve)
app.command()(serve.tokens)
curate.app.add_typer(curate_translate.app)
app.add_typer(curate.app, name="curate")
study.app.add_typer(study_run.app)
app.add_typer(study.app, name="study")
app.add_typer(corpus.app, name="corpus")


@app.callback(invoke_without_command=True)
def options(
    workspace: WorkspaceOption = None,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Show the meaning of slurs, slang and coded terms to people who label hate speech."""
    if version:
        print(f"glossator {__version__}")
        raise typer.Exit
    if workspace:
        os.environ["GLOSSATOR_WORKSPACE"] = str(workspace)


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are small, so more threads only spin
    gc.set_threshold(200_000)  # a graph is many small objects with no cycles, which collecting only slows
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]  # not every locale has every letter
    # Leaving by an exception lets half-written files be removed.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    try:
        app(prog_name="glossator")
    except GlossatorError as error:
        note(f"Error: {error}")
        sys.exit(1)
    except OSError as error:
        note(f"Error: {error.strerror or error}{f': {error.filename}' if error.filename else ''}.")
        sys.exit(1)
