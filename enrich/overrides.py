"""The decisions that act on mentions rather than on the graph: pruned spellings, and rulings on one post."""

import re

from msgspec.structs import replace

from kg.decisions.curated import Override
from kg.decisions.draft import spelling
from kg.snapshot import Snapshot
from ontology.decisions import post_key
from ontology.posts import Mention, RankedSense

# The rules by which the linker guesses at a word that it does not know.
GUESSES = frozenset(("swapped", "dropped", "respelt", "compound", "glued"))


def overrule(snapshot: Snapshot, texts: list[str], found: list[list[Mention]], hidden_too: bool) -> None:
    """Correct each text's mentions in place."""
    curated = snapshot.curated
    if not (curated.overrides or curated.drafts):
        return
    for text, mentions in zip(texts, found, strict=True):
        if mentions:
            mentions[:] = [mention for mention in mentions if not _is_pruned(snapshot, mention)]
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
    written = spelling(mention.text)
    spellings = {written} if GUESSES.isdisjoint(mention.rules) else {written, written.removesuffix("s")}
    if draft and written in draft.forms:
        return False
    if draft and not spellings.isdisjoint(draft.dropped):
        return True
    return not spellings.isdisjoint(silenced) and spelling(mention.term) not in spellings


def _override(snapshot: Snapshot, text: str, mentions: list[Mention], override: Override, hidden_too: bool) -> None:
    for start, end in occurrences(override.form, text)[override.occurrence :][:1]:
        covered = [mention for mention in mentions if mention.start < end and start < mention.end]
        kept = [mention for mention in mentions if mention not in covered]
        if override.sense:
            entry = snapshot.entries[override.entry]
            sense = next(sense for sense in entry.senses if sense.id == override.sense)
            ranked = RankedSense(
                sense.id, sense.definition, sense.labels, sense.qualifier, sense.targets, 1.0, sense.source, sense.url,
                sense.license, model_written=sense.source == "starter",
            )  # fmt: skip
            mention = Mention(
                start, end, text[start:end], entry.term, entry.id, ("override",), "mark", False, (ranked,)
            )
            kept.append(replace(mention, show="define") if sense.definition else mention)
        elif hidden_too:
            kept += (replace(mention, rules=("override",), show="hide", ambiguous=False) for mention in covered)
        mentions[:] = sorted(kept, key=lambda mention: mention.start)
