"""Finding the term, sense or branch that a curator names."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from kg.decisions.branches import Branches
from kg.decisions.draft import Draft, spelling
from kg.snapshot import Snapshot
from ontology.decisions import short_id
from ontology.identifiers import entry_id, language_code
from ontology.records import Entry, Sense
from workspace.errors import GlossatorError


def parse_lang(written: str | None) -> str:
    try:
        return language_code(written or "en")
    except ValueError as error:
        raise GlossatorError(f"{error}.") from error


def draft_of(snapshot: Snapshot, id: str) -> Draft | None:
    """An entry with its pruned senses too. A merged duplicate leads to the entry that it joined."""
    id = snapshot.curated.home(id)
    entry = snapshot.base.entries.get(id)
    return snapshot.curated.drafts.get(id) or (Draft(entry) if entry else None)


def every_entry(snapshot: Snapshot) -> Iterator[Entry]:
    """What the sources and the curators have said, pruned or not."""
    yield from snapshot.base.contents.entries
    yield from (entry for id in snapshot.curated.drafts if (entry := snapshot.entries.get(id)))


def look_for(snapshot: Snapshot, term: str, lang: str | None = None) -> Draft | None:
    """The exact term, in English unless `lang` says otherwise; else the only one that is spelt so."""
    if draft := draft_of(snapshot, entry_id(parse_lang(lang), term)):
        return draft
    key, langs = spelling(term), [parse_lang(lang)] if lang else []
    found = {
        entry.id: entry
        for entry in every_entry(snapshot)
        if spelling(entry.term) == key and (entry.lang in langs or not langs)
    }
    if len(found) > 1:
        choices = ", ".join(f"{entry.term} (--lang {entry.lang})" for entry in found.values())
        raise GlossatorError(f"Several terms are spelt {term!r:.60}; name one exactly: {choices}.")
    return draft_of(snapshot, next(iter(found))) if found else None


def find_term(snapshot: Snapshot, term: str, lang: str | None = None) -> Draft:
    if draft := look_for(snapshot, term, lang):
        return draft
    key = spelling(term)
    owners = (entry.term for entry in every_entry(snapshot) if any(spelling(form.text) == key for form in entry.forms))
    if owner := next(owners, None):
        hint = f"It is a form of {owner!r}: name that term, with --form {term!r} if you mean this spelling alone."
    elif near := get_close_matches(key[:60], {entry.term for entry in every_entry(snapshot)}, cutoff=0.75):
        hint = f"The nearest: {', '.join(near)}."
    else:
        hint = "`glossator curate add` adds one."
    raise GlossatorError(f"The graph has no term {term!r:.60}. {hint}")


def find_meaning(draft: Draft, name: str | None) -> list[Sense]:
    """A sense and those that say the same, by its number in `show` or its id. No name will do if there is one."""
    meanings = draft.meanings()
    if name is None:
        found = [group for group in meanings if group[0].id not in draft.pruned] or meanings
    else:
        found = [
            group
            for number, group in enumerate(meanings, 1)
            if name == str(number) or any(name in (sense.id, short_id(sense.id)) for sense in group)
        ]
    if len(found) != 1:
        listed = "; ".join(f"{number} “{group[0].definition[:50]}”" for number, group in enumerate(meanings[:9], 1))
        more = "; `glossator curate show` lists the rest" if len(meanings) > 9 else ""
        raise GlossatorError(f"Choose a sense of {draft.entry.term!r} with --sense NUMBER: {listed}{more}.")
    return found[0]


def find_branch(snapshot: Snapshot, name: str) -> tuple[str, str]:
    """The IRI and label of a concept, given either, or the end of its IRI (GSSO_000139, GSSO:000139)."""
    labels = Branches(snapshot.base.contents.concepts).labels
    found: Sequence[str] = [iri for iri in labels if name == iri or iri.endswith("/" + name.replace(":", "_"))]
    found = found or [iri for iri, label in labels.items() if spelling(label) == spelling(name)]
    if len(found) > 1:
        raise GlossatorError(f"Several branches are called {name!r}; name one by its IRI: {', '.join(found[:8])}.")
    if not found:
        near = get_close_matches(name[:60], set(labels.values()))
        hint = f"The nearest: {', '.join(near)}." if near else "`glossator curate show TERM` names a term's branches."
        raise GlossatorError(f"No source has a branch {name!r:.80}. {hint}")
    return found[0], labels[found[0]]
