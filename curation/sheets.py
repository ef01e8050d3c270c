"""The sheet that puts terms before a curator: a row for each, to edit in a spreadsheet and read back."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from curation.gap_scores import Gap
from curation.suggestions import PROGRAM, Item
from curation.survey import Context
from curation.wording import counted, describe_sense, excerpt, labels_of
from ontology.decisions import Meaning
from ontology.identifiers import digest, tidy
from workspace.errors import GlossatorError
from workspace.files import open_output
from workspace.tables.guards import keeping_apostrophe
from workspace.tables.writer import Cell, write_table

if TYPE_CHECKING:
    from curation.lookup import Candidate

EDITABLE = ("definition", "labels", "targets", "forms")
COLUMNS = (
    *("term", "decision", "suggestion", "why", "mentions", *EDITABLE, "reason", "form"),
    *("context 1", "context 2", "context 3", "other senses", "lang", "source", "url", "license", "pos"),
    *("suggested by", "sense", "check"),
)


@dataclass(frozen=True)
class Proposal:
    """A row of the sheet. Whatever proposes terms, such as a translator, makes these and calls `write_sheet`.

    suggestion: the decision that a curator's "yes" stands for
    meaning:    the proposed definition with its source; or, if `sense` names one of the graph's, that sense's
    """

    term: str
    lang: str
    suggestion: str = "add"
    why: str = ""
    meaning: Meaning = Meaning()  # noqa: RUF009 (it is frozen)
    mentions: int | None = None
    contexts: Sequence[Context] = ()
    suggested_by: str = PROGRAM
    sense: str = ""
    form: str = ""
    other_senses: str = ""


def write_sheet(path: Path, proposals: Iterable[Proposal]) -> None:
    suffix = path.suffix.lower()
    if suffix not in (".csv", ".xlsx"):
        raise GlossatorError(f"A sheet's name ends in .csv or .xlsx, unlike {path.name}.")
    if path.exists():
        raise GlossatorError(f"{path} exists, and may hold a curator's work: name another file, or delete it.")
    with open_output(path) as out:
        write_table(out, COLUMNS, map(_row, proposals), "xlsx" if suffix == ".xlsx" else "csv")


def check_of(cells: Iterable[str]) -> str:
    """A mark for each editable cell as it was written, which tells later which of them the curator changed."""
    return "".join(f"x{digest(tidy(cell).encode(errors='replace'), 5)}" for cell in cells)


def _row(proposal: Proposal) -> list[Cell]:
    new = proposal.meaning
    forms = (form.text for form in new.forms if form.kind in ("kept", "variant", "inflection"))
    editable = [new.definition, "; ".join(labels_of(new)), "; ".join(new.targets), "; ".join(forms)]
    contexts = [excerpt(*context, reach=120) for context in proposal.contexts[:3]]
    cells: list[Cell] = [
        *(proposal.term, "", proposal.suggestion, proposal.why, proposal.mentions, *editable, "", proposal.form),
        *(*contexts, *[""] * (3 - len(contexts)), proposal.other_senses, proposal.lang),
        *(new.source if new.definition else "", new.url, new.license, new.pos),
        *(proposal.suggested_by, proposal.sense, check_of(editable)),
    ]
    return [keeping_apostrophe(cell) if isinstance(cell, str) else cell for cell in cells]


def from_queue(items: Iterable[Item]) -> Iterator[Proposal]:
    for item in items:
        draft, use, change = item.draft, item.uses[0], item.suggestion
        meanings = [group[0] for group in draft.meanings() if group[0].id not in draft.pruned]
        sense = draft.with_twins([draft.senses[use.sense]])[0] if use.sense in draft.senses else meanings[0]
        scope = " form" if change and change.form else " sense" if change and change.senses else ""
        yield Proposal(
            draft.entry.term,
            draft.entry.lang,
            item.fault.remedy + scope,
            item.fault.why,
            Meaning(sense.definition, sense.labels, sense.qualifier, sense.targets, source=sense.source),
            item.mentions,
            item.contexts,
            sense=sense.id,
            form=use.form,
            other_senses="\n".join(describe_sense(other) for other in meanings[:10] if other.id != sense.id),
        )


def from_gaps(gaps: Iterable[Gap], lang: str) -> Iterator[Proposal]:
    for gap in gaps:
        why = f"flagged {counted(gap.flags, 'time')}" if gap.flags else "frequent, unfamiliar and not in the graph"
        yield Proposal(gap.word, lang, why=why, mentions=gap.posts, contexts=gap.contexts)


def from_candidates(candidates: "Iterable[Candidate]") -> Iterator[Proposal]:
    for candidate in candidates:
        why = f"{candidate.meaning.source} defines {candidate.term}"
        yield Proposal(candidate.change.term, candidate.lang, why=why, meaning=candidate.meaning, suggested_by="")
