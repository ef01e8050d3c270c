"""The snapshots that a workspace can go back to, and going back."""

from collections.abc import Iterator
from datetime import UTC, datetime

from curation.curator import Curator
from curation.wording import describe_change
from kg.decisions import history
from kg.decisions.log import append
from kg.snapshot import Current, Snapshot, built_bases, open_snapshot, read_current, switch_to
from ontology.decisions import Change
from workspace.errors import GlossatorError
from workspace.folder import Workspace


def earlier_snapshots(workspace: Workspace, snapshot: Snapshot) -> Iterator[tuple[str, str]]:
    """Ids, each with what it is: every other build under today's decisions, then this one after each batch."""
    now = history.fingerprint(snapshot.decisions)
    for folder in built_bases(workspace):
        if folder.name != snapshot.base.id:
            built = datetime.fromtimestamp(folder.stat().st_mtime, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
            yield history.snapshot_id(folder.name, now), f"{built}  another build, with today's decisions"
    yield snapshot.base.id, "the sources alone, with no decisions"
    ends = {state.last.batch or state.last.id: state for state in history.states(snapshot.decisions)}
    for last, fingerprint in ends.values():
        what = f"a batch ending in {describe_change(last)}" if last.batch else describe_change(last)
        yield history.snapshot_id(snapshot.base.id, fingerprint), f"{last.time}  after {what}"
    if len(history.heads(snapshot.decisions)) > 1:
        yield snapshot.id, "after a merge of logs"


def restore(curator: Curator, id: str, reason: str = "") -> Snapshot:
    """Make the graph what it was: switch to that snapshot's base, and undo every decision made since."""
    workspace = curator.workspace
    target = open_snapshot(workspace, id)
    kept = {decision.id for decision in target.decisions}
    if not kept <= {decision.id for decision in curator.snapshot.decisions}:
        raise GlossatorError(f"The log no longer holds every decision of snapshot {id}: restore it from git first.")
    # Undos are undone too, whether or not they stand, since undoing one can bring another back.
    since = tuple(decision.id for decision in curator.snapshot.decisions if decision.id not in kept)
    undo = Change("undo", undoes=since, reason=reason or f"back to snapshot {id}") if since else None
    with workspace.lock("build"):
        append(workspace, curator.author, lambda log: [undo] if undo else [])
        if target.base.id != curator.snapshot.base.id:
            current = read_current(workspace)
            switch_to(workspace, Current(target.base.id, (current or workspace.settings()).sources))
    return open_snapshot(workspace)
