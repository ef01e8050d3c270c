"""What is known of each post beyond its answers: its text, and the terms that were shown with it."""

from collections.abc import Iterable
from dataclasses import dataclass

import msgspec

from ontology.labels import is_loaded
from ontology.posts import Mention
from ontology.targets import targets
from study.agreement.answers import cell_text
from study.agreement.cells import as_list, split_labels
from study.agreement.spelling import fold
from workspace.tables import Row, Table, as_text


@dataclass(frozen=True)
class PostFacts:
    """`cues` describes the leading senses: `loaded` or `plain`, their labels and their target groups.

    None means not known, as when terms come without their senses.
    """

    text: str | None = None
    terms: frozenset[str] | None = None
    cues: frozenset[str] | None = None

    @classmethod
    def from_mentions(cls, text: str, mentions: Iterable[Mention]) -> "PostFacts":
        shown = [mention for mention in mentions if mention.show != "hide"]
        leading = [mention.senses[0] for mention in shown if mention.senses]
        cues = {label for sense in leading for label in sense.labels}
        if leading:
            cues.add("loaded" if is_loaded(cues) else "plain")
        if "vulgar" in cues:
            cues.discard("plain")
        for target in (target for sense in leading for target in sense.targets):
            while target:
                cues.add(target)
                target = targets()[target].broader if target in targets() else ""
        return cls(text, frozenset(term_key(mention.term) for mention in shown), frozenset(cues))


def term_key(term: str) -> str:
    return fold(term).rstrip(".")


def facts_of(table: Table, row: Row, text: str | None, terms: str | None, enriched: bool) -> PostFacts:
    """The facts in one row, given the names of its text and terms columns."""
    written = as_text(row.cells.get(text)) if text else None
    if enriched:
        if row.cells.get("error"):
            return PostFacts(written)
        try:
            return PostFacts.from_mentions(written or "", msgspec.convert(row.cells.get("mentions"), list[Mention]))
        except msgspec.ValidationError as error:
            raise table.error(row, f"it is not a post as `glossator enrich` writes it in JSONL ({error})") from error
    if not terms:
        return PostFacts(written)
    cell = cell_text(row.cells.get(terms))
    found = split_labels(cell, commas=";" not in cell) if (items := as_list(cell)) is None else map(as_text, items)
    return PostFacts(written, frozenset(map(term_key, found)) - {""})
