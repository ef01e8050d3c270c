"""Reading a table as decisions: an edited sheet, a list of terms to add, or an allow-list of IRIs."""

import functools
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from curation import changes
from curation.curator import overruled
from curation.finding import draft_of, every_entry, find_meaning, find_term, parse_lang
from curation.sheets import COLUMNS, EDITABLE, check_of
from curation.wording import clipped, counted, describe_sense, labels_of
from enrich.familiarity import COMMON, Familiarity
from enrich.patterns import Patterns
from enrich.rules import BIT
from enrich.words import term_keys
from kg.base import Base
from kg.decisions.draft import Draft, spelling
from kg.snapshot import Snapshot
from kg.sources.lexicon_table import FIELDS
from kg.sources.wiktionary.usage import read_usage
from ontology.decisions import Change, Meaning
from ontology.identifiers import entry_id
from ontology.labels import is_loaded
from ontology.records import Entry, Sense
from workspace.errors import GlossatorError
from workspace.tables import Table, as_text, open_table
from workspace.tables.guards import unguarded

DECISIONS = (
    *("yes", "no", "approve", "prune", "prune sense", "prune form", "keep", "keep sense", "keep form", "always"),
    *("define", "add", "dismiss"),
)
_FIELDS = {
    **{column: (column,) for column in COLUMNS},
    **FIELDS,
    "definition": (*FIELDS["definition"], "def"),
    "decision": ("decision", "action"),
    "iri": ("iri", "uri"),
}
_NAMES = ("label", *FIELDS["term"])  # in a list of IRIs, "label" is the concept's name

Cells = dict[str, str]


@dataclass
class Imported:
    """`notes` tells of the rows that a curator should look at."""

    changes: list[Change] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def leave_out_overruled(self, snapshot: Snapshot, reason: str) -> None:
        """Reading a table again must not take back what was decided since. `reason` is for rows that give none."""
        made = [replace(change, reason=change.reason or reason) for change in self.changes]
        old = overruled(made, snapshot.decisions)
        self.changes = [change for change in made if change not in old]
        self.notes += (
            f"{term}: its row was imported before, so the later decision stands. `glossator curate log` shows both."
            for term in sorted({change.term for change in old})
        )


def read_decisions(
    snapshot: Snapshot, path: Path, lang: str | None = None, encoding: str | None = None, *, show: bool = False
) -> Imported:
    """Any bad row refuses the whole table, and all are named. With `show`, an allow-list's concepts are also kept."""
    expected = [name for names in _FIELDS.values() for name in names]
    with open_table(path, expect=expected, encoding=encoding) as table:
        columns = {name: column for name, names in _FIELDS.items() if (column := table.find(*names))}
        if "check" in columns and "decision" not in columns:
            raise GlossatorError(f"{table.file.name} is a sheet that has lost its `decision` column: put it back.")
        reader = _Reader(snapshot, lang)
        if "iri" in columns and "decision" not in columns:
            columns["term"] = table.find(*_NAMES) or ""
            reader.allow(list(_rows(table, columns)), show)
        elif "term" not in columns or show:
            wanted = "an IRI column, which --show needs" if show else "a column `term` or `IRI`"
            raise GlossatorError(
                f"{table.file.name} lacks {wanted}. It has: {', '.join(table.columns[:40]) or 'none'}."
            )
        else:
            reader.each_row(table, columns)
    return reader.imported


def _rows(table: Table, columns: dict[str, str]) -> Iterator[tuple[int, Cells]]:
    """Every field has a cell, and `problem` says why the row may not have been read as it was meant."""
    for row in table.rows:
        cells = {name: _text(row.cells.get(column)) for name, column in columns.items()}
        yield row.number, dict.fromkeys(_FIELDS, "") | cells | {"problem": row.problem}


def _text(value: object) -> str:
    text = ";".join(map(as_text, value)) if isinstance(value, list) else as_text(value).strip()
    return unguarded(text)


def _listed(cell: str, separators: str = ";,") -> list[str]:
    return [item.strip() for item in re.split(f"[{separators}]", cell) if item.strip()]


class _Reader:
    def __init__(self, snapshot: Snapshot, lang: str | None) -> None:
        self.snapshot, self.lang = snapshot, lang
        self.imported = Imported()
        self._owners = {sense.id: entry.id for entry in every_entry(snapshot) for sense in entry.senses}
        self._patterns = functools.cache(lambda lang: Patterns(snapshot.base.contents.entries, Familiarity([lang])))

    def each_row(self, table: Table, columns: dict[str, str]) -> None:
        problems = []
        for number, cells in _rows(table, columns):
            try:
                if cells["problem"]:
                    raise GlossatorError(f"{cells['problem']}.")
                made = self._edited(cells) if "decision" in columns else self._addition(number, cells, columns)
            except GlossatorError as error:
                problems.append(f"Row {number}: {error}")
            else:
                self.imported.changes += (replace(each, reason=cells["reason"] or each.reason) for each in made)
        if problems:
            more = f" (And {counted(len(problems) - 10, 'more row')}.)" if len(problems) > 10 else ""
            raise GlossatorError(f"Nothing from {table.file.name} was recorded. {' '.join(problems[:10])}{more}")

    def allow(self, rows: list[tuple[int, Cells]], show: bool) -> None:
        by_concept = _senses_by_concept(self.snapshot.base)
        iris = {cells["iri"] for _, cells in rows} - {""}
        sources = Counter(by_concept[iri][1].source for iri in sorted(iris) if iri in by_concept)
        if not sources:
            raise GlossatorError("None of the list's IRIs is in the graph: add their source and build it first.")
        source = sources.most_common(1)[0][0]
        found = {iri: by_concept[iri] for iri in iris if iri in by_concept and by_concept[iri][1].source == source}
        concepts = iris | {sense.concept for _, sense in found.values()}
        self.imported.changes.append(Change("allow", source=source, concepts=tuple(sorted(concepts))))
        for number, cells in rows:
            if cells["iri"] in found:
                self.imported.changes += self._allowed(number, cells, *found[cells["iri"]], show)
            else:  # a stray cell matters only if it has displaced the IRI or the definition
                self._note(number, cells, cells["problem"] or f"its IRI {cells['iri']} names no term of {source}")

    def _allowed(self, number: int, cells: Cells, entry: Entry, sense: Sense, show: bool) -> Iterator[Change]:
        draft = Draft(entry)
        if not any(each.definition for each in entry.senses):
            # A curator's definition is always shown, which would put one on every "her".
            is_everyday = min(map(Familiarity([entry.lang]).zipf, term_keys(entry.term)), default=0) >= COMMON
            if not cells["definition"]:
                self._note(number, cells, "it has no definition")
            elif cells["problem"]:
                self._note(number, cells, f"it is allowed, but its definition is not read, since {cells['problem']}")
            elif is_everyday and not show:
                self._note(number, cells, "it is an everyday word, so only --show would give it the row's definition")
            else:
                yield changes.define(draft, [sense], cells["definition"], cells["iri"])
        if show:
            yield changes.about("keep", draft, [sense])

    def _addition(self, number: int, cells: Cells, columns: dict[str, str]) -> list[Change]:
        new, lang = _meaning(cells), parse_lang(cells["lang"] or self.lang)
        if "labels" not in columns:  # unlabelled, a slur's definition would rival its loaded senses as a plain one
            new = replace(new, labels=read_usage(new.definition.lower()).labels)
        matches, draft = self._matches(cells), draft_of(self.snapshot, entry_id(lang, cells["term"]))
        senses = [sense for entry in matches for sense in entry.senses if sense.definition]
        if not new.definition and (senses or (draft and any(sense.definition for sense in draft.live))):
            self._note(number, cells, "it has no definition, so it is left as the graph has it")
            return [changes.about_form("add", draft, form.text) for form in new.forms] if draft else []
        if not new.definition:
            self._note(number, cells, "it has no definition, so it is only underlined")
        elif not is_loaded(new.labels) and senses and all(sense.loaded for sense in senses):
            self._note(number, cells, "it is added as a plain sense, though the graph has only loaded ones")
        if draft and not new.definition and not draft.added:
            made = [changes.about("keep", draft)]
        else:
            made = changes.add(self.snapshot, cells["term"], lang, new)
        return [replace(change, reason=cells["source"] and f"from {cells['source']}") for change in made]

    def _edited(self, cells: Cells) -> list[Change]:
        written = spelling(cells["decision"])
        if written not in ("", *DECISIONS):
            raise GlossatorError(f"{cells['decision']!r:.40} is not a decision; choose from {', '.join(DECISIONS)}.")
        decision = spelling(cells["suggestion"]) if written == "yes" else written
        if written == "yes" and decision not in DECISIONS[2:]:
            raise GlossatorError("It says yes, but there is no suggestion.")
        was = (cells["check"] or check_of([""] * len(EDITABLE))).split("x")[1:]
        now = check_of(cells[name] for name in EDITABLE).split("x")[1:]
        edited = {name for name, *marks in zip(EDITABLE, was, now, strict=False) if marks[0] != marks[1]}
        if decision == "no" or not (decision or edited):
            return []
        lang = cells["lang"] or self.lang
        if decision == "dismiss":
            made = [changes.dismiss(cells["term"], lang)]
        elif decision == "add" or not (decision or cells["sense"]):
            made = changes.add(self.snapshot, cells["term"], lang, _meaning(cells))
        else:
            made = list(self._on_a_term(cells, decision, edited))
        if written == "yes":
            return [replace(each, reason=cells["why"], suggested_by=cells["suggested by"]) for each in made]
        return made

    def _on_a_term(self, cells: Cells, decision: str, edited: set[str]) -> Iterator[Change]:
        # The sense names the term better than its cell, since a spreadsheet may turn "13/50" into a date.
        owner = draft_of(self.snapshot, self._owners.get(cells["sense"], ""))
        named = draft_of(self.snapshot, entry_id(parse_lang(cells["lang"] or self.lang), cells["term"]))
        if owner and named and named.entry.id != owner.entry.id:
            raise GlossatorError(
                f"It names {named.entry.term!r}, but its `sense` belongs to {owner.entry.term!r}: "
                "put the term back, or clear `sense`."
            )
        draft = owner or find_term(self.snapshot, cells["term"], cells["lang"] or self.lang)
        action, _, scope = decision.partition(" ")
        if action == "define" and not (edited & {"definition"}):
            raise GlossatorError("Write the new definition in its `definition` cell.")
        if edited - {"forms"}:
            yield from _rewritten(draft, self._senses(draft, cells), cells, edited)
        if "forms" in edited:
            yield from (changes.about_form("add", draft, form) for form in _listed(cells["forms"], ";"))
        if scope == "form":
            yield changes.about_form("prune" if action == "prune" else "keep", draft, cells["form"])
        elif action == "approve":
            yield changes.about("approve", draft)
        elif action in ("prune", "keep", "always"):
            senses = self._senses(draft, cells) if scope or action == "always" else ()
            yield changes.about("prune" if action == "prune" else "keep", draft, senses, always=action == "always")

    def _senses(self, draft: Draft, cells: Cells) -> list[Sense]:
        if cells["sense"].startswith("urn:") and cells["sense"] not in draft.senses:
            raise GlossatorError(f"That sense of {draft.entry.term!r} has changed since: export the sheet again.")
        return find_meaning(draft, cells["sense"] or None)

    def _matches(self, cells: Cells) -> list[Entry]:
        """The sources' entries that a row's term is a way to write, its own first."""
        ways = self._patterns(parse_lang(cells["lang"] or self.lang)).ways.get(term_keys(cells["term"]), ())
        near = sorted((way for way in ways if not way.rules & BIT["related"]), key=lambda way: way.rules)
        return list({way.entry.id: way.entry for way in near}.values())

    def _note(self, number: int, cells: Cells, problem: str) -> None:
        matches = [
            f"{entry.term}: {clipped(describe_sense(max(entry.senses, key=_is_telling)), 90)}"
            for entry in self._matches(cells)[:2]
        ]
        match = f"By label it matches {' | '.join(matches)}" if matches else "Nothing matches by label."
        self.imported.notes.append(f"Row {number}, {cells['term']}: {problem}. {match}")


def _senses_by_concept(base: Base) -> dict[str, tuple[Entry, Sense]]:
    found = {sense.concept: (entry, sense) for entry in reversed(base.contents.entries) for sense in entry.senses}
    # Concepts that share a label and a definition are one sense, which names only the first of them.
    for concept in base.contents.concepts:
        entry = None if concept.iri in found else base.entries.get(entry_id("en", concept.label))
        if entry and (sense := next((each for each in entry.senses if each.source == concept.source), None)):
            found[concept.iri] = entry, sense
    return found


def _rewritten(draft: Draft, senses: list[Sense], cells: Cells, edited: set[str]) -> Iterator[Change]:
    """A row's edits to its sense, unless the graph has them already."""
    old, new = senses[0], _meaning(cells)
    if "definition" in edited and new.definition != old.definition:
        yield changes.define(draft, senses, new.definition)
    is_relabelled = "labels" in edited and (new.labels, new.qualifier) != (old.labels, old.qualifier)
    if is_relabelled or ("targets" in edited and new.targets != old.targets):
        labels = labels_of(new if "labels" in edited else old)
        yield changes.label(draft, senses, labels, new.targets if "targets" in edited else None)


def _is_telling(sense: Sense) -> tuple[bool, bool]:
    return bool(sense.definition), sense.loaded


def _meaning(cells: Cells) -> Meaning:
    lists = _listed(cells["labels"]), _listed(cells["targets"]), _listed(cells["forms"], ";")
    new = changes.meaning(cells["definition"], *lists, cells["url"], cells["license"])
    # A source is credited only with its licence. A bare name may be no more than where someone looked.
    return replace(new, source=cells["source"], pos=cells["pos"]) if cells["source"] and cells["license"] else new
