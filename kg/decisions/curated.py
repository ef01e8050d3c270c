"""What decisions make of a base."""

from dataclasses import dataclass, field
from typing import NamedTuple

from kg.decisions.draft import Draft
from ontology.decisions import Decision


class Notice(NamedTuple):
    """A decision that needs a curator's eye, because what it was about has changed or gone."""

    decision: Decision
    problem: str


class Override(NamedTuple):
    """One mention in one post: the `occurrence` of `form` has this sense of this entry, or is hidden if none."""

    form: str
    occurrence: int
    entry: str = ""
    sense: str = ""


@dataclass
class Curated:
    """All that decisions leave behind, other than the entries themselves.

    drafts:    the entries that decisions touched, by id
    merged:    the id of each duplicate, with that of the entry it joined
    silenced:  the spellings of the terms that were pruned whole, by language
    overrides: by the key of their post
    """

    drafts: dict[str, Draft] = field(default_factory=dict)
    merged: dict[str, str] = field(default_factory=dict)
    silenced: dict[str, set[str]] = field(default_factory=dict)
    overrides: dict[str, list[Override]] = field(default_factory=dict)
    notices: list[Notice] = field(default_factory=list)

    def home(self, entry: str) -> str:
        """The entry that now holds this one's senses."""
        while entry in self.merged:
            entry = self.merged[entry]
        return entry
