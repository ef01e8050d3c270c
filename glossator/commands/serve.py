"""`glossator serve` and `glossator tokens`."""

from typing import Annotated, Literal

import typer

from glossator.commands.options import WorkspaceOption, note
from workspace.folder import Workspace


def serve(
    host: Annotated[str, typer.Option(help="Visitors from other machines need the read token.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")] = 8000,
    workers: Annotated[int, typer.Option(min=1, metavar="N", help="Processes that answer requests.")] = 1,
    public_url: Annotated[str, typer.Option(metavar="URL", help="The address that visitors use.")] = "",
    workspace: WorkspaceOption = None,
) -> None:
    """Run the HTTP service: enrichment, terms, SPARQL and a page to try them on."""
    from api.server import serve

    serve(Workspace.locate(workspace), host, port, workers, public_url, note)


def tokens(
    which: Annotated[Literal["read", "admin"] | None, typer.Argument(help="Print only this token.")] = None,
    renew: Annotated[
        bool, typer.Option("--renew", help="Replace the stored tokens; the old ones stop working.")
    ] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Print the server's read and admin tokens, making them if there are none."""
    from workspace.tokens import ensure_tokens

    made = ensure_tokens(Workspace.locate(workspace), renew=renew)
    print(getattr(made, which) if which else f"read   {made.read}\nadmin  {made.admin}")
