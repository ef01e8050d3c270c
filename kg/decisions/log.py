"""The log on disk: one JSON line for each decision, in a file that git can merge by keeping every line."""

import secrets
import time
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import msgspec

from kg.decisions.history import heads
from ontology.decisions import FORMAT, Change, Decision
from workspace.errors import GlossatorError
from workspace.files import atomic_write
from workspace.folder import Workspace

LOG_FILE = "decisions.jsonl"

_MERGE_RULE = f"{LOG_FILE} merge=union".encode()
_CONFLICT_MARKERS = (b"<<<<<<<", b"=======", b">>>>>>>", b"|||||||")
_DECODER = msgspec.json.Decoder(Decision)


class Log(NamedTuple):
    """`decisions` are in the order in which they apply; `damage` describes each line that could not be used."""

    decisions: tuple[Decision, ...]
    damage: tuple[str, ...]


class _Versioned(msgspec.Struct):
    format: int


def log_file(workspace: Workspace) -> Path:
    return workspace.root / LOG_FILE


def read_log(workspace: Workspace) -> Log:
    return parse_log(_content(log_file(workspace)))


def parse_log(content: bytes) -> Log:
    found: dict[str, Decision] = {}
    damage = []
    for number, line in enumerate(content.removeprefix(b"\xef\xbb\xbf").splitlines(), 1):
        if not line.strip():
            continue
        try:
            decision = _parse(line)
        except ValueError as error:
            damage.append(f"{LOG_FILE}, line {number}: {error}.")
            continue
        if (twin := found.setdefault(decision.id, decision)) != decision:
            damage.append(f"{LOG_FILE}, line {number}: a second version of decision {decision.id}; delete one.")
            found[decision.id] = min(twin, decision, key=msgspec.json.encode)
    return Log(tuple(sorted(found.values(), key=lambda decision: (decision.order, decision.id))), tuple(damage))


def _parse(line: bytes) -> Decision:
    if line.startswith(_CONFLICT_MARKERS):
        raise ValueError("a git conflict marker; both sides are in use, so delete just this line")
    try:
        format = msgspec.json.decode(line, type=_Versioned).format
        if format == FORMAT:
            return _DECODER.decode(line)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"not a decision ({error}); mend or delete the line") from error
    raise ValueError(f"it has format {format} and this release reads {FORMAT}; upgrade Glossator")


def as_lines(decisions: Iterable[Decision]) -> bytes:
    try:
        return b"".join(msgspec.json.format(msgspec.json.encode(each), indent=0) + b"\n" for each in decisions)
    except UnicodeEncodeError as error:
        raise GlossatorError("The decision holds a broken character, such as half an emoji: type it again.") from error


def append(
    workspace: Workspace, author: str, choose: Callable[[Sequence[Decision]], Sequence[Change]]
) -> list[Decision]:
    """Record as one batch the changes that `choose` makes of the log, which nobody else can write to meanwhile.

    The file is replaced by a longer copy, so a reader or a kill finds all of the batch or none.
    """
    path = log_file(workspace)
    with workspace.lock("decisions"):
        content = _content(path)
        earlier = parse_log(content).decisions
        if decisions := sign(choose(earlier), author, earlier):
            lines = as_lines(decisions)
            _ask_git_for_union(workspace.root / ".gitattributes")
            with atomic_write(path) as file:
                file.write(_ended(content) + lines)
    return decisions


def sign(changes: Sequence[Change], author: str, earlier: Sequence[Decision]) -> list[Decision]:
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    first = max(time.time_ns() // 1000, earlier[-1].order + 1 if earlier else 0)
    ids = [secrets.token_hex(6) for _ in changes]
    return [
        Decision(
            **msgspec.structs.asdict(change),
            author=author,
            time=now,
            id=ids[place],
            order=first + place,
            after=(ids[place - 1],) if place else heads(earlier),
            batch=ids[0] if len(ids) > 1 else "",
            format=FORMAT,
        )
        for place, change in enumerate(changes)
    ]


def _ask_git_for_union(path: Path) -> None:
    content = _content(path)
    if LOG_FILE.encode() not in content:
        with atomic_write(path) as file:
            file.write(_ended(content) + _MERGE_RULE + b"\n")


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""


def _ended(content: bytes) -> bytes:
    return content if not content or content.endswith(b"\n") else content + b"\n"
