"""The decisions that act on mentions rather than on the graph: pruned spellings, and rulings on one post."""

import re

from msgspec.structs import replace

from enrich.visibility import is_contrast
from kg.decisions.curated import Override
from kg.decisions.draft import spelling
from kg.snapshot import Snapshot
from ontology.decisions import post_key
from ontology.posts import Mention, RankedSense


def overrule(snapshot: Snapshot, texts: list[str], found: list[list[Mention]], hidden_too: bool) -> None:
    """Correct each text's mentions in place."""
    curated = snapshot.curated
    if not (curated.overrides or curated.drafts):
        return
    for text, mentions in zip(texts, found, strict=True):
        if mentions:
            left = (_without_contrast(snapshot, each) for each in mentions if not _is_pruned(snapshot, each))
            mentions[:] = [mention for mention in left if hidden_too or mention.show != "hide"]
        for override in curated.overrides.get(post_key(text), ()) if curated.overrides else ():
            _override(snapshot, text, mentions, override, hidden_too)


def occurrences(form: str, text: str) -> list[tuple[int, int]]:
    """The spans of a form, whatever white space stands inside it."""
    return [found.span() for found in re.finditer(r"\s+".join(map(re.escape, form.split())), text)]


def _is_pruned(snapshot: Snapshot, mention: Mention) -> bool:
    """The graph no longer lists a pruned spelling, but an ending or a guess could still lead to it."""
    draft = snapshot.curated.drafts.get(mention.entry)
    silenced = snapshot.curated.silenced.get(snapshot.entries[mention.entry].lang, ())
    if not (silenced or (draft and draft.dropped)):
        return False
    written, term = spelling(mention.text), spelling(mention.term)
    if draft and written in draft.forms:
        return False
    singular = written.removesuffix("s")
    spellings = {written} if term in (written, singular) else {written, singular}
    if draft and not spellings.isdisjoint(draft.dropped):
        return True
    return not (spellings - {term}).isdisjoint(silenced)


def _without_contrast(snapshot: Snapshot, mention: Mention) -> Mention:
    """A plain sense that a lexicon gave only to set off a loaded one is not shown for being left alone."""
    draft = snapshot.curated.drafts.get(mention.entry)
    lead = draft.senses.get(mention.senses[0].id) if draft and draft.pruned and mention.senses else None
    if not (draft and lead) or lead.ruling or lead.kind != "word" or mention.ambiguous or "kept" in mention.rules:
        return mention
    return replace(mention, show="hide") if is_contrast(lead, (draft.senses[id] for id in draft.pruned)) else mention


def _override(snapshot: Snapshot, text: str, mentions: list[Mention], override: Override, hidden_too: bool) -> None:
    for start, end in occurrences(override.form, text)[override.occurrence :][:1]:
        covered = [mention for mention in mentions if mention.start < end and start < mention.end]
        kept = [mention for mention in mentions if mention not in covered]
        if override.sense:
            entry = snapshot.entries[override.entry]
            sense = next(sense for sense in entry.senses if sense.id == override.sense)
            ranked = RankedSense.from_sense(sense, 1.0)
            mention = Mention(
                start, end, text[start:end], entry.term, entry.id, ("override",), "mark", False, (ranked,)
            )
            kept.append(replace(mention, show="define") if sense.definition else mention)
        elif hidden_too:
            kept += (replace(mention, rules=("override",), show="hide", ambiguous=False) for mention in covered)
        mentions[:] = sorted(kept, key=lambda mention: mention.start)
