"""A curator's decision, as one line of the log holds it."""

from typing import Literal

import msgspec

from ontology.identifiers import digest, entry_id, language_code
from ontology.labels import LABELS, Frequency
from ontology.records import Form

FORMAT = 1

# The last three change no entry. They record that a curator has looked: the automatic choices are right,
# the term can wait, or a word that the graph lacks is not wanted.
Action = Literal[
    "prune", "keep", "allow", "define", "label", "add", "merge", "override", "undo", "approve", "defer", "dismiss"
]

_NEEDS = {
    "allow": ("source", "concepts"),
    "define": ("term", "senses", "meaning"),
    "label": ("term", "senses", "meaning"),
    "override": ("post", "form"),
    "undo": ("undoes",),
}


class _Stored(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class Seen(_Stored, frozen=True):
    """A sense as the curator saw it.

    `others` holds the short ids of its source's other senses for that term, so that one reworded later can be
    told from those that were already there.
    """

    id: str
    source: str
    gloss: str
    concept: str = ""
    others: tuple[str, ...] = ()


class Meaning(_Stored, frozen=True):
    """What a curator wrote, or accepted from a source."""

    definition: str = ""
    labels: tuple[str, ...] = ()
    qualifier: str = ""
    targets: tuple[str, ...] = ()
    forms: tuple[Form, ...] = ()
    pos: str = ""
    frequency: Frequency = ""
    source: str = "curator"
    url: str = ""
    license: str = ""

    def __post_init__(self) -> None:
        if unknown := set(self.labels).difference(LABELS):
            raise ValueError(f"{min(unknown)!r} is not a label")


class Change(_Stored, frozen=True):
    """What is decided. It is about a whole term unless `senses`, `form` or `concepts` narrows it."""

    action: Action
    term: str = ""
    lang: str = ""
    senses: tuple[Seen, ...] = ()
    form: str = ""
    always: bool = False  # the sense comes first in any context
    meaning: Meaning | None = None
    into: str = ""  # the term that a duplicate joins
    source: str = ""  # the source that an allow-list restricts
    concepts: tuple[str, ...] = ()  # IRIs: the top of a branch, or an allow-list
    branch: str = ""  # the branch's name, for people
    post: str = ""  # see `post_key`
    occurrence: int = 0  # which `form` in the post, from 0
    undoes: tuple[str, ...] = ()
    reason: str = ""
    suggested_by: str = ""  # the program that proposed it

    def __post_init__(self) -> None:
        needs = _NEEDS.get(self.action, ("concepts",) if self.branch else ("term",))
        if missing := [field for field in needs if not getattr(self, field)]:
            raise ValueError(f"{self.action} needs `{missing[0]}`")
        if self.term and language_code(self.lang) != self.lang:
            raise ValueError(f"{self.lang!r} is not a plain language code")

    @property
    def entry(self) -> str:
        return entry_id(self.lang, self.term) if self.term else ""


class Decision(Change, frozen=True, kw_only=True):
    """A change with who made it and when.

    order: microseconds since 1970, but always past every decision that its author could see, whatever the clocks say
    after: the latest decisions that its author could see; followed back, they give the log as it then stood
    batch: the first of the decisions that were recorded together, which are undone together
    """

    author: str
    time: str
    id: str
    order: int
    after: tuple[str, ...] = ()
    batch: str = ""
    format: int

    @property
    def change(self) -> Change:
        return Change(*(getattr(self, field) for field in Change.__struct_fields__))


def post_key(text: str) -> str:
    """Names a post without quoting it, since the log goes to git. Exports differ in white space, so that is ignored."""
    return digest(" ".join(text.split()).encode(errors="surrogatepass"), 32)


def short_id(sense: str) -> str:
    return sense.rpartition(":")[2][:8]
