"""Which decisions stand, and the states that the log has been in."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import msgspec

from ontology.decisions import Decision
from ontology.identifiers import digest


class State(NamedTuple):
    """The log as the author of `last` left it."""

    last: Decision
    fingerprint: int


def undone(decisions: Sequence[Decision]) -> dict[str, Decision]:
    """Each decision that no longer stands, with its undo. An undo that is itself undone has no effect."""
    undos: dict[str, Decision] = {}
    for decision in reversed(decisions):
        if decision.id not in undos:
            undos.update(dict.fromkeys(decision.undoes, decision))
    return undos


def standing(decisions: Sequence[Decision]) -> list[Decision]:
    gone = undone(decisions)
    return [decision for decision in decisions if decision.id not in gone and decision.action != "undo"]


def heads(decisions: Sequence[Decision]) -> tuple[str, ...]:
    """The decisions that no other follows: one, or several after a merge."""
    followed = {id for decision in decisions for id in decision.after}
    return tuple(decision.id for decision in decisions if decision.id not in followed)


def fingerprint(decisions: Iterable[Decision]) -> int:
    """A sum of hashes, so that each state's follows from the one before it, in whatever order the lines stand."""
    encoded = (msgspec.json.encode(decision, order="sorted") for decision in decisions)
    return sum(int.from_bytes(hashlib.sha256(each).digest()) for each in encoded)


def snapshot_id(base: str, fingerprint: int) -> str:
    return digest(f"{base} {fingerprint:x}".encode()) if fingerprint else base


def states(decisions: Sequence[Decision]) -> Iterator[State]:
    sums: dict[str, int] = {}
    for decision in decisions:
        if len(decision.after) == 1 and decision.after[0] in sums:
            sums[decision.id] = sums[decision.after[0]] + fingerprint([decision])
        else:
            sums[decision.id] = fingerprint(up_to(decision, decisions))
        yield State(decision, sums[decision.id])


def up_to(last: Decision, decisions: Sequence[Decision]) -> tuple[Decision, ...]:
    """A decision and all that its author could see."""
    wanted = {last.id}
    for decision in reversed(decisions):
        if decision.id in wanted:
            wanted.update(decision.after)
    return tuple(decision for decision in decisions if decision.id in wanted)
