"""A lexicon in another language, as proposals that wait for a curator."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from curation.curator import Curator
from curation.finding import find_term
from curation.sheets import Proposal
from curation.translate_senses import Table, matching, read_tables
from curation.wording import clipped
from enrich.familiarity import FAMILIAR, Familiarity
from enrich.words import term_keys
from kg.snapshot import Snapshot
from kg.sources import KINDS
from kg.sources.lexicon_table import FIELDS, read_table
from kg.sources.reading import Reading
from kg.sources.wiktionary import is_api
from kg.sources.wiktionary.api import language_name
from ontology.decisions import Meaning
from ontology.identifiers import term_key, tidy
from ontology.records import Entry, Sense
from ontology.targets import named_in
from workspace.errors import GlossatorError
from workspace.folder import Workspace
from workspace.settings import Source
from workspace.tables import as_text, open_table

SOURCE = "translated"
_TRANSLATION = ("translation", "translated", "translations")

Tables = Mapping[str, Sequence[Table]]


class Original(NamedTuple):
    """A sense to translate."""

    term: str
    lang: str
    sense: Sense


def propose(
    curator: Curator,
    lang: str,
    to: str,
    terms: Sequence[str] = (),
    *,
    lexicon: Path | None = None,
    wiktionary: Path | None = None,
    machine: Path | None = None,
    encoding: str | None = None,
) -> list[Proposal]:
    """Wiktionary's translations; or the user's own in `machine`, checked against Wiktionary if there is a file."""
    if lang == to:
        raise GlossatorError(f"The terms are in {to} already: name another language with --to, or theirs with --lang.")
    file = wiktionary or _own_extract(curator.workspace)
    senses = originals(curator.snapshot, lang, terms, lexicon)
    if machine:
        asked = set(map(term_key, terms))
        pairs = [pair for pair in read_machine(machine, encoding) if not asked or term_key(pair[0]) in asked]
        tables = read_tables(file, {term.lower() for term, _ in pairs}, lang, to) if file else {}
        return for_review(from_machine(pairs, senses, tables, lang, to), to)
    if not file:
        raise GlossatorError(
            "Translations are read from a wiktextract file (see kaikki.org), not from Wiktionary's API: "
            "name one with --wiktionary FILE, or give your own translations with --machine FILE."
        )
    if not senses:
        raise GlossatorError(f"There are no terms in {lang} to translate: check --lang, or give --lexicon FILE.")
    if not (tables := read_tables(file, {original.term.lower() for original in senses}, lang, to)):
        raise GlossatorError(f"{file} has no translations from {lang} into {to} of these terms: check --lang and --to.")
    return for_review(from_wiktionary(senses, tables, to), to)


def originals(snapshot: Snapshot, lang: str, terms: Sequence[str] = (), lexicon: Path | None = None) -> list[Original]:
    """The senses of a lexicon file, of some of the graph's terms, or else of the starter, lexicons and curators."""
    entries: Iterable[Entry]
    if lexicon:
        senses: dict[str, list[Sense]] = {}
        for entry in read_table(lexicon, Source("", "lexicon", langs=(lang,))):
            if entry.lang == lang and (not terms or term_key(entry.term) in map(term_key, terms)):
                senses.setdefault(entry.term, []).extend(entry.senses)
        entries = (Entry(term, lang, tuple(own)) for term, own in senses.items())
    elif terms:
        drafts = (find_term(snapshot, term, lang) for term in terms)
        entries = (Entry(draft.entry.term, lang, tuple(draft.live)) for draft in drafts)
    else:
        references = {each.name for each in snapshot.base.contents.credits if each.kind not in ("starter", "lexicon")}
        entries = (
            Entry(entry.term, lang, tuple(sense for sense in entry.senses if sense.source not in references))
            for entry in snapshot.entries.values()
            if entry.lang == lang
        )
    # A plain sense beside a loaded one is listed only so that the two can be told apart.
    return [
        Original(entry.term, lang, sense)
        for entry in entries
        for sense in [own for own in entry.senses if own.loaded or "identity" in own.labels]
        or [own for own in entry.senses if own.labels]
        or entry.senses
        if sense.frequency != "obsolete"
    ]


def _own_extract(workspace: Workspace) -> Path | None:
    """The file behind the workspace's Wiktionary source, unless that is the API."""
    for source in workspace.settings().sources:
        if source.kind == "wiktionary" and not is_api(source.location):
            return Reading(source, workspace, print).file()
    return None


def from_wiktionary(senses: Iterable[Original], tables: Tables, to: str) -> Iterator[Proposal]:
    for original in senses:
        for table in matching(original.sense, tables.get(original.term.lower(), ())):
            meaning = _meaning(original, table)
            why = f"Wiktionary translates {original.term} so, in the sense “{clipped(table.heading or table.gloss)}”"
            yield from (Proposal(word, to, "add", why, meaning) for word in table.words)


def read_machine(path: Path, encoding: str | None = None) -> list[tuple[str, str]]:
    """Terms and their translations, of which a cell may list several with `;`."""
    with open_table(path, expect=[*FIELDS["term"], *_TRANSLATION], encoding=encoding) as table:
        term, translation = table.find(*FIELDS["term"]), table.find(*_TRANSLATION)
        if not (term and translation):
            raise GlossatorError(f"{table.file.name} needs the columns `term` and `translation`.")
        rows = [(tidy(as_text(row.cells.get(term))), as_text(row.cells.get(translation))) for row in table]
    return [(term, word) for term, cell in rows for word in map(tidy, cell.split(";")) if term and word]


def from_machine(
    pairs: Iterable[tuple[str, str]], senses: Iterable[Original], tables: Tables, lang: str, to: str
) -> Iterator[Proposal]:
    """A machine sees no sense, so a word that Wiktionary gives only for another one is suggested for dismissal."""
    known: dict[str, list[Original]] = {}
    for original in senses:
        known.setdefault(term_key(original.term), []).append(original)
    for term, word in pairs:
        own = tables.get(term.lower(), ())
        giving = [table for table in own if word.casefold() in map(str.casefold, table.words)]
        candidates = known.get(term_key(term)) or [Original(term, lang, Sense())]
        agreeing = [each for each in candidates if any(table in giving for table in matching(each.sense, own))]
        original = (agreeing or candidates)[0]
        proposal = Proposal(word, to, "add", f"machine translation of {term}", _meaning(original, None))
        if agreeing:
            yield replace(proposal, why=f"{proposal.why}, which Wiktionary confirms")
        elif giving and original.sense.loaded and not any(table.loaded for table in giving):
            other = clipped(giving[0].heading or giving[0].gloss)
            yield replace(proposal, suggestion="dismiss", why=f"{proposal.why}, but in the plain sense “{other}”")
        else:
            yield replace(proposal, why=f"{proposal.why}, whose sense nothing confirms")


def for_review(proposals: Iterable[Proposal], to: str) -> list[Proposal]:
    """One row for each word and kind of meaning, with a warning where the word probably has an everyday use too."""
    zipf = Familiarity([to]).zipf
    rows: dict[object, Proposal] = {}
    for proposal in proposals:
        meaning = proposal.meaning
        if (
            Sense(labels=meaning.labels).loaded
            and len(keys := term_keys(proposal.term)) == 1
            and zipf(keys[0]) >= FAMILIAR
        ):
            proposal = replace(proposal, why=f"{proposal.why}; check it: a common word, which may have a plain sense")
        kind = (meaning.labels, meaning.targets) if meaning.targets else meaning.definition
        rows.setdefault((term_key(proposal.term), proposal.suggestion, kind), proposal)
    return list(rows.values())


def _meaning(original: Original, table: Table | None) -> Meaning:
    """The definition stays in its own language, and says where the word came from whatever a curator does next."""
    sense = original.sense
    theirs = table.sense if table and table.sense else Sense(table.heading if table else "")
    definition = sense.definition or theirs.definition
    labelled = sense if sense.labels or sense.definition else theirs
    how = "Translated" if table else "Machine-translated"
    licences = dict.fromkeys(filter(None, (sense.license, table and KINDS["wiktionary"].license)))
    return Meaning(
        f"{how} from {language_name(original.lang)} “{original.term}”{f': {definition}' if definition else '.'}",
        labelled.labels,
        labelled.qualifier,
        sense.targets or (named_in(definition[:120]) if labelled.loaded else ()),
        pos=table.pos if table else sense.pos,
        source=SOURCE,
        url=table.url if table else sense.url,
        license=" AND ".join(licences) or "NOASSERTION",
    )
