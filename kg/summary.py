"""What a workspace's graph holds."""

from collections import Counter
from typing import Any

import msgspec

from kg.decisions.history import standing
from kg.snapshot import is_stale, open_snapshot, read_current
from workspace.folder import Workspace


def summarise(workspace: Workspace) -> dict[str, Any]:
    stale = is_stale(workspace)
    summary: dict[str, Any] = {"workspace": str(workspace.root), "snapshot": None, "stale": stale, "sources": []}
    summary["listed"] = [source.name for source in workspace.settings().sources]
    if read_current(workspace) or not stale:
        snapshot = open_snapshot(workspace)
        summary["snapshot"] = snapshot.id
        summary["entries"] = len(snapshot.entries)
        summary["languages"] = dict(Counter(entry.lang for entry in snapshot.entries.values()).most_common())
        summary["sources"] = msgspec.to_builtins(snapshot.base.contents.credits)
        summary["base"] = snapshot.base.id
        summary["decisions"] = len(standing(snapshot.decisions))
        summary["decisions_to_check"] = len({notice.decision.id for notice in snapshot.curated.notices})
    return summary


def describe(summary: dict[str, Any]) -> str:
    lines = []
    if summary["snapshot"]:
        languages = ", ".join(f"{lang} {count:,}" for lang, count in summary["languages"].items())
        entries = "1 entry" if summary["entries"] == 1 else f"{summary['entries']:,} entries"
        lines.append(f"Snapshot {summary['snapshot']}: {entries} ({languages or 'no language'})")
    for source in summary["sources"]:
        lines.append(f"  {source['name']:<14} {source['senses']:>7,} senses  {source['license']:<16} {source['title']}")
    if summary.get("decisions"):
        lines.append(f"  {'decisions':<14} {summary['decisions']:>7,} in force, over the base {summary['base']}")
    if summary.get("decisions_to_check"):
        lines.append(
            f"What {summary['decisions_to_check']:,} of the decisions were about has changed or gone: "
            "run `glossator curate check`."
        )
    if summary["stale"]:
        lines.append(f"The source list ({', '.join(summary['listed'])}) is not built yet: run `glossator kg build`.")
    return "\n".join(lines)
