"""Why a term appears or does not: its senses, the decisions about it, and what a reader would see."""

from collections.abc import Iterator

from curation.finding import draft_of, find_term, look_for, parse_lang
from curation.wording import clipped, describe_decision, describe_sense
from enrich.enricher import Enricher
from kg.decisions import history
from kg.decisions.branches import Branches
from kg.decisions.draft import Draft, spelling
from kg.snapshot import Snapshot
from ontology.decisions import Decision
from ontology.posts import Mention
from ontology.records import Sense
from workspace.folder import Workspace

_RULINGS = {"show": "kept: shown whenever it is the sense meant", "lead": "comes first in any context", "": ""}
_SEEN = {"define": "underlined and defined", "mark": "underlined, with any definition on demand", "hide": "not shown"}


def decisions_about(snapshot: Snapshot, term: str, lang: str | None = None) -> list[Decision]:
    """Those that name the term or cover it as part of a branch or source, and their undos."""
    draft, key = look_for(snapshot, term, lang), spelling(term)
    senses = list(draft.senses.values()) if draft else []
    branches = Branches(snapshot.base.contents.concepts)

    def concerns(decision: Decision) -> bool:
        if decision.source:
            return any(sense.source == decision.source for sense in senses)
        if decision.concepts:
            return not branches.below(decision.concepts).isdisjoint(sense.concept for sense in senses)
        if draft and decision.term and snapshot.curated.home(decision.entry) == draft.entry.id:
            return True
        is_named = key in map(spelling, (decision.term, decision.form, decision.into))
        return is_named and (not lang or decision.lang in ("", parse_lang(lang)))

    found: dict[str, Decision] = {}
    for decision in snapshot.decisions:
        if concerns(decision) or any(id in found for id in decision.undoes):
            found[decision.id] = decision
    return list(found.values())


def explain(workspace: Workspace, snapshot: Snapshot, term: str, lang: str | None, text: str | None) -> Iterator[str]:
    draft = look_for(snapshot, term, lang)
    enricher = Enricher(workspace, lang=draft.entry.lang if draft else lang or "en", all=True, snapshot=snapshot)
    if not draft and (linked := enricher.enrich(term).mentions) and spelling(linked[0].text) == spelling(term):
        draft = draft_of(snapshot, linked[0].entry)
    decisions = decisions_about(snapshot, draft.entry.term if draft else term, draft.entry.lang if draft else lang)
    if draft or not decisions:
        draft = draft or find_term(snapshot, term, lang)
        yield from _entry(snapshot, draft)
        mentions = enricher.enrich(text or term).mentions
        own = [each for each in mentions if each.entry == draft.entry.id or spelling(term) in spelling(each.text)]
        yield f"\n{'In that text' if text else 'With no context'}:"
        yield from (f"  {_verdict(draft, mention)}" for mention in own)
        if not own:
            yield f"  Not linked: {'it is pruned' if not draft.live else 'no form of it that is in use stands there'}."
    else:
        yield f"The graph has no term {term!r}."
    undone = history.undone(snapshot.decisions)
    yield "\nDecisions:" if decisions else "\nNo decision is about it."
    yield from (describe_decision(decision, undone.get(decision.id)) for decision in decisions)


def _entry(snapshot: Snapshot, draft: Draft) -> Iterator[str]:
    entry = snapshot.entries.get(draft.entry.id)
    yield f"{draft.entry.term} ({draft.entry.lang}){'' if entry else ': pruned'}"
    concepts = {concept.iri: concept for concept in snapshot.base.contents.concepts}
    rulings = {sense.id: sense.ruling for sense in entry.senses} if entry else {}
    for number, (sense, *twins) in enumerate(draft.meanings(), 1):
        yield f"{number:>3}  {describe_sense(sense)}"
        pruning = draft.pruned.get(sense.id)
        concept = next((concepts[each.concept] for each in (sense, *twins) if each.concept in concepts), None)
        above = [concepts[iri].label for iri in concept.broader if iri in concepts] if concept else []
        notes = [
            f"pruned by {pruning.id}" if pruning else _RULINGS[rulings[sense.id]],
            *(f"shown in place of: {clipped(twin.definition)} [{twin.source}]" for twin in twins),
            f"under the branch {'; '.join(above)}" if above else "",
            f"{sense.url} ({sense.license})" if sense.url else "",
        ]
        yield from (f"       {note}" for note in notes if note)
    if entry and entry.forms:
        yield f"Forms: {', '.join(dict.fromkeys(f'{form.text} ({form.kind})' for form in entry.forms))}"
    if draft.dropped:
        yield f"Pruned forms: {', '.join(decision.form for decision in draft.dropped.values())}"


def _verdict(draft: Draft, mention: Mention) -> str:
    seen = f"“{mention.text}” is {_SEEN[mention.show]}"
    if mention.entry != draft.entry.id:
        return f"{seen}, as the term {mention.term!r}."
    lead = mention.senses[0] if mention.senses else None
    # The scores fall short of 1 by the chance of an ordinary use that no source lists.
    if not lead or (mention.show == "hide" and sum(sense.score for sense in mention.senses) < 0.5):
        return f"{seen}: most likely it is used in an ordinary way that no source lists. `keep` would show it."
    number, sense = next(
        (number, sense) for number, group in enumerate(draft.meanings(), 1) for sense in group if sense.id == lead.id
    )
    if "override" in mention.rules:
        return f"{seen}: an override for this post says so."
    how = f", matched by the rules {', '.join(mention.rules)}" if mention.rules else ""
    why = f" {_why_hidden(sense, mention)} `keep` would show it." if mention.show == "hide" else ""
    return f"{seen}: sense {number} leads with {lead.score:.2f}{how}.{why}"


def _why_hidden(sense: Sense, mention: Mention) -> str:
    if not sense.definition:
        return "It has no definition."
    if sense.kind in ("general", "title"):
        return "It is a title, or a general concept of its source."
    if sense.frequency == "obsolete":
        return "It is obsolete."
    if "related" in mention.rules:
        return "The word is only related to the term."
    return "Readers know it." if sense.labels else "That sense is plain."
