"""Finding entries by what they are called and by what their senses carry."""

from collections.abc import Callable
from typing import Annotated

import msgspec

from kg.snapshot import Snapshot
from ontology.identifiers import language_code, tidy
from ontology.labels import parse_labels
from ontology.records import Entry, Sense
from ontology.targets import parse_target, targets
from workspace.errors import GlossatorError


class Search(msgspec.Struct, frozen=True):
    """An empty field does not narrow the search. One sense must meet `label`, `target` and `source` together."""

    q: Annotated[str, msgspec.Meta(description="Part of a term or of one of its forms, in any letter case.")] = ""
    label: Annotated[str, msgspec.Meta(description="A usage label, such as slur.")] = ""
    target: Annotated[str, msgspec.Meta(description="A target group; its narrower groups count too.")] = ""
    source: Annotated[str, msgspec.Meta(description="A source's name.")] = ""
    lang: Annotated[str, msgspec.Meta(description="A language code.")] = ""


class TermIndex:
    def __init__(self, snapshot: Snapshot) -> None:
        # Each name lies between line breaks, so one substring test finds a whole name, its start or any part.
        names = (
            (_fold(entry.term), "\n".join(["", *(form.text for form in entry.forms), ""]).casefold(), entry)
            for entry in snapshot.entries.values()
        )
        self._names = sorted(names, key=lambda row: (row[0], row[2].id))

    def find(self, search: Search) -> list[Entry]:
        """The term itself first, then terms with that form, terms that begin so, and the rest; each by alphabet."""
        try:
            lang, wanted = search.lang and language_code(search.lang), _sense_test(search)
        except ValueError as error:
            raise GlossatorError(f"{error}.") from error
        text = _fold(search.q)
        found = [row for row in self._names if text in row[0] or text in row[1]]
        if text:
            found.sort(key=lambda row: (row[0] != text, f"\n{text}\n" not in row[1], not row[0].startswith(text)))
        entries = [entry for _, _, entry in found if lang in ("", entry.lang)]
        if search.label or search.target or search.source:
            return [entry for entry in entries if any(map(wanted, entry.senses))]
        return entries


def _sense_test(search: Search) -> Callable[[Sense], bool]:
    label = parse_labels([search.label])[0][0] if search.label else ""
    groups = _with_narrower(parse_target(search.target)) if search.target else None
    return lambda sense: (
        (not label or label in sense.labels)
        and (groups is None or not groups.isdisjoint(sense.targets))
        and search.source in ("", sense.source)
    )


def _with_narrower(group: str) -> set[str]:
    narrower = (target.id for target in targets().values() if group and target.broader == group)
    return {group}.union(*map(_with_narrower, narrower))


def _fold(text: str) -> str:
    return tidy(text).casefold()
