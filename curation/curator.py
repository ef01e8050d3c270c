"""One person at work on a workspace's graph."""

import functools
import getpass
import subprocess
from collections.abc import Sequence

from msgspec.structs import replace

from kg.decisions import history
from kg.decisions.log import append, read_log, sign
from kg.snapshot import Snapshot, lay_over, open_snapshot
from ontology.decisions import Change, Decision
from workspace.errors import GlossatorError
from workspace.folder import Workspace


class Curator:
    """`snapshot` follows each decision that is recorded."""

    def __init__(self, workspace: Workspace, author: str = "") -> None:
        self.workspace = workspace
        self.snapshot = open_snapshot(workspace)
        self._author = author.strip()

    @functools.cached_property
    def author(self) -> str:
        return self._author or _git_name(self.workspace) or _login()

    def decide(self, changes: Sequence[Change], reason: str = "") -> list[Decision]:
        """Record as one batch the changes that are not in force already. `reason` is for those that give none."""
        changes = [replace(change, reason=change.reason or reason) for change in changes]
        return self._follow(append(self.workspace, self.author, functools.partial(_news, changes)))

    def preview(self, changes: Sequence[Change]) -> Snapshot:
        """The snapshot that these changes would make. Nothing is recorded."""
        earlier = self.snapshot.decisions
        return lay_over(self.snapshot.base, [*earlier, *sign(_news(changes, earlier), self.author, earlier)])

    def undo(self, ids: Sequence[str] = (), reason: str = "") -> list[Decision]:
        """Undo these decisions, or else the author's own last batch that stands. Returns what was undone."""
        undone: list[Decision] = []

        def choose(log: Sequence[Decision]) -> list[Change]:
            undone.extend([_by_id(log, id) for id in ids] or self._last_batch(log))
            return [Change("undo", undoes=tuple(decision.id for decision in undone), reason=reason)]

        self._follow(append(self.workspace, self.author, choose))
        return undone

    def _last_batch(self, log: Sequence[Decision]) -> list[Decision]:
        own = [decision for decision in history.standing(log) if decision.author == self.author]
        if not own:
            raise GlossatorError(f"{self.author} has no decision to undo; to undo another, give its id from the log.")
        return [decision for decision in own if (decision.batch or decision.id) == (own[-1].batch or own[-1].id)]

    def _follow(self, recorded: list[Decision]) -> list[Decision]:
        self.snapshot = lay_over(self.snapshot.base, read_log(self.workspace).decisions)
        return recorded


def _news(changes: Sequence[Change], log: Sequence[Decision]) -> list[Change]:
    """Leave out what is already the last word on its subject, so that reading a sheet twice records it once."""
    wanted = {_essence(change): change for change in changes}
    known, contested = set(), set()
    for decision in reversed(history.standing(log)):
        essence, subject = _essence(decision.change), decision.post or decision.entry
        if essence not in wanted:
            contested.add(subject)
        elif subject not in contested and decision.action != "defer":  # deferring again sends it to the back again
            known.add(essence)
    return [change for essence, change in wanted.items() if essence not in known]


def overruled(changes: Sequence[Change], log: Sequence[Decision]) -> set[Change]:
    """Those of a table's changes that it made before, on terms that have had a decision from elsewhere since.

    The log knows a table by its reasons, which name the file unless the curator gave others.
    """
    wanted, reasons = set(changes), {change.reason for change in changes}
    found, seen, decided_since = set(), set(), set()
    for decision in reversed(history.standing(log)):
        change = decision.change
        if change in wanted and change not in seen and change.term and decision.entry in decided_since:
            found.add(change)
        if change.reason not in reasons and not decision.post:
            decided_since.add(decision.entry)
        seen.add(change)
    return found


def _essence(change: Change) -> Change:
    return replace(change, reason="", suggested_by="")


def _by_id(log: Sequence[Decision], id: str) -> Decision:
    found = [decision for decision in log if decision.id.startswith(id.lower())]
    if len(id) < 4 or len(found) != 1:
        raise GlossatorError(f"No single decision has the id {id!r:.40}: `glossator curate log` lists them.")
    if undo := history.undone(log).get(found[0].id):
        raise GlossatorError(f"Decision {id} is already undone, by {undo.id}; undo that one to bring it back.")
    return found[0]


def _git_name(workspace: Workspace) -> str:
    folder = workspace.root if workspace.root.is_dir() else None
    try:
        asked = subprocess.run(["git", "config", "user.name"], cwd=folder, capture_output=True, check=False)
    except OSError:
        return ""
    return asked.stdout.decode(errors="replace").strip()


def _login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError) as error:
        raise GlossatorError("Cannot tell who you are: give --author, or set GLOSSATOR_AUTHOR.") from error
