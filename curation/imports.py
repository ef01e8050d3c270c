"""Reading a table as decisions: an edited sheet, a list of terms to add, or an allow-list of IRIs."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from curation import changes
from curation.finding import draft_of, every_entry, find_meaning, find_term, parse_lang
from curation.sheets import COLUMNS, EDITABLE, check_of
from curation.wording import clipped, counted, describe_sense
from kg.decisions.draft import Draft, spelling
from kg.snapshot import Snapshot
from kg.sources.lexicon_table import FIELDS
from kg.sources.wiktionary.usage import read_usage
from ontology.decisions import Change, Meaning
from ontology.identifiers import entry_id
from ontology.records import Entry, Sense
from workspace.errors import GlossatorError
from workspace.tables import Table, as_text, open_table
from workspace.tables.writer import safe_cell

DECISIONS = (
    *("yes", "no", "approve", "prune", "prune sense", "prune form", "keep", "keep sense", "keep form", "always"),
    *("define", "add", "dismiss"),
)
_FIELDS = {
    **{column: (column,) for column in COLUMNS},
    **FIELDS,
    "definition": (*FIELDS["definition"], "def"),
    "iri": ("iri", "uri"),
}
_NAMES = ("label", *FIELDS["term"])  # in a list of IRIs, "label" is the concept's name

Cells = dict[str, str]


@dataclass
class Imported:
    """`notes` tells of the rows that a curator should look at."""

    changes: list[Change] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def read_decisions(
    snapshot: Snapshot, path: Path, lang: str | None = None, encoding: str | None = None, *, show: bool = False
) -> Imported:
    """Any bad row refuses the whole table, and all are named. With `show`, an allow-list's concepts are also kept."""
    expected = [name for names in _FIELDS.values() for name in names]
    with open_table(path, expect=expected, encoding=encoding) as table:
        columns = {name: column for name, names in _FIELDS.items() if (column := table.find(*names))}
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
    for row in table:
        cells = {name: _text(row.cells.get(column)) for name, column in columns.items()}
        yield row.number, dict.fromkeys(_FIELDS, "") | cells


def _text(value: object) -> str:
    text = ";".join(map(as_text, value)) if isinstance(value, list) else as_text(value).strip()
    return text[1:] if text[1:] and safe_cell(text[1:]) == text else text  # the apostrophe that kept it from running


def _listed(cell: str, separators: str = ";,") -> list[str]:
    return [item.strip() for item in re.split(f"[{separators}]", cell) if item.strip()]


class _Reader:
    def __init__(self, snapshot: Snapshot, lang: str | None) -> None:
        self.snapshot, self.lang = snapshot, lang
        self.imported = Imported()
        self._owners: dict[str, str] = {}
        self._by_name: dict[str, dict[str, Entry]] = {}
        for entry in every_entry(snapshot):
            self._owners.update((sense.id, entry.id) for sense in entry.senses)
            for name in (entry.term, *(form.text for form in entry.forms if form.kind != "related")):
                self._by_name.setdefault(spelling(name), {})[entry.id] = entry

    def each_row(self, table: Table, columns: dict[str, str]) -> None:
        problems = []
        for number, cells in _rows(table, columns):
            try:
                made = self._edited(cells) if "decision" in columns else self._addition(number, cells, columns)
            except GlossatorError as error:
                problems.append(f"Row {number}: {error}")
            else:
                self.imported.changes += (replace(each, reason=cells["reason"] or each.reason) for each in made)
        if problems:
            more = f" (And {counted(len(problems) - 10, 'more row')}.)" if len(problems) > 10 else ""
            raise GlossatorError(f"Nothing from {table.file.name} was recorded. {' '.join(problems[:10])}{more}")

    def allow(self, rows: list[tuple[int, Cells]], show: bool) -> None:
        by_concept: dict[str, list[tuple[Entry, Sense]]] = {}
        for entry in self.snapshot.base.contents.entries:
            for sense in entry.senses:
                by_concept.setdefault(sense.concept, []).append((entry, sense))
        iris = sorted({cells["iri"] for _, cells in rows} - {""})
        sources = Counter(by_concept[iri][0][1].source for iri in iris if iri in by_concept)
        if not sources:
            raise GlossatorError("None of the list's IRIs is in the graph: add their source and build it first.")
        source = sources.most_common(1)[0][0]
        self.imported.changes.append(Change("allow", source=source, concepts=tuple(iris)))
        for number, cells in rows:
            found = [pair for pair in by_concept.get(cells["iri"], ()) if cells["iri"] and pair[1].source == source]
            if not found:
                self._note(number, cells, f"its IRI {cells['iri']} is not in {source}")
                continue
            entry, sense = found[0]
            if not (draft := draft_of(self.snapshot, entry.id)):
                continue
            senses = [draft.senses[sense.id]]
            is_blank = not any(each.definition for _, each in found)
            if is_blank and cells["definition"]:
                self.imported.changes.append(changes.define(draft, senses, cells["definition"], cells["iri"]))
            elif is_blank:
                self._note(number, cells, "it has no definition")
            if show:
                self.imported.changes.append(changes.about("keep", draft, senses))

    def _addition(self, number: int, cells: Cells, columns: dict[str, str]) -> list[Change]:
        new, lang = _meaning(cells), parse_lang(cells["lang"] or self.lang)
        if "labels" not in columns:  # unlabelled, a slur's definition would rival its loaded senses as a plain one
            new = replace(new, labels=read_usage(new.definition.lower()).labels)
        matches = [each for each in self._by_name.get(spelling(cells["term"]), {}).values() if each.lang == lang]
        if not new.definition and any(map(_says_more, matches)):
            self._note(number, cells, "it has no definition, so it is left as the graph has it")
            draft = draft_of(self.snapshot, entry_id(lang, cells["term"]))
            return [changes.about_form("add", draft, form.text) for form in new.forms] if draft else []
        if not new.definition:
            self._note(number, cells, "it has no definition, so it is only underlined")
        reason = f"from {cells['source']}" if cells["source"] else ""
        return [replace(change, reason=reason) for change in changes.add(self.snapshot, cells["term"], lang, new)]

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
        draft = owner or find_term(self.snapshot, cells["term"], cells["lang"] or self.lang)
        action, _, scope = decision.partition(" ")
        if action == "define" and not (edited & {"definition"}):
            raise GlossatorError("Write the new definition in its `definition` cell.")
        if "definition" in edited:
            yield changes.define(draft, self._senses(draft, cells), cells["definition"])
        if edited & {"labels", "targets"}:
            targets = _listed(cells["targets"]) if "targets" in edited else None
            yield changes.label(draft, self._senses(draft, cells), _listed(cells["labels"]), targets)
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

    def _note(self, number: int, cells: Cells, problem: str) -> None:
        key = spelling(cells["term"])
        entries = sorted(self._by_name.get(key, {}).values(), key=lambda entry: spelling(entry.term) != key)
        matches = [
            f"{entry.term}: {clipped(describe_sense(max(entry.senses, key=_is_telling)), 90)}"
            for entry in filter(_says_more, entries)
        ]
        match = f"By label it matches {' | '.join(matches[:2])}" if matches else "Nothing matches by label."
        self.imported.notes.append(f"Row {number}, {cells['term']}: {problem}. {match}")


def _says_more(entry: Entry) -> bool:
    """Whether it is more than a bare term that a curator listed."""
    return any(sense.definition or sense.source != "curator" for sense in entry.senses)


def _is_telling(sense: Sense) -> tuple[bool, bool]:
    return bool(sense.definition), sense.loaded


def _meaning(cells: Cells) -> Meaning:
    lists = _listed(cells["labels"]), _listed(cells["targets"]), _listed(cells["forms"], ";")
    new = changes.meaning(cells["definition"], *lists, cells["url"], cells["license"])
    # A source is credited only with its licence. A bare name may be no more than where someone looked.
    return replace(new, source=cells["source"], pos=cells["pos"]) if cells["source"] and cells["license"] else new
