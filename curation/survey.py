"""Linking a corpus once, and tallying how each term is used and how far its links can be trusted."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from enrich.enricher import Enricher
from enrich.familiarity import Familiarity
from enrich.inputs import InputPost
from enrich.words import term_keys
from kg.decisions import history
from kg.decisions.draft import spelling
from kg.snapshot import Snapshot, lay_over
from ontology.posts import Mention
from workspace.folder import Workspace

CONTEXTS = 8  # kept for each use


class Context(NamedTuple):
    text: str
    start: int
    end: int


@dataclass
class Use:
    """A term's mentions that are spelt and matched alike and led by one sense; `mention` is the first of them.

    unsure:   the summed chance that another sense was meant
    capitals: how many have a capital in mid-sentence, as a name would
    """

    form: str
    mention: Mention
    zipf: float
    count: int = 0
    unsure: float = 0
    capitals: int = 0
    contexts: list[Context] = field(default_factory=list)

    @property
    def sense(self) -> str:
        return self.mention.senses[0].id if self.mention.senses else ""


@dataclass
class Survey:
    """`uses` is by entry id. `refused` holds an error for each post that could not be read."""

    familiarity: Familiarity
    uses: dict[str, list[Use]] = field(default_factory=dict)
    posts: int = 0
    refused: list[str] = field(default_factory=list)

    @property
    def mentions(self) -> int:
        return sum(use.count for uses in self.uses.values() for use in uses)


def survey(
    workspace: Workspace, snapshot: Snapshot, posts: Iterable[InputPost], langs: Sequence[str], *, hidden_too: bool
) -> Survey:
    """Terms are linked as if none had been pruned or kept singly, so that the total stays the same as work goes on."""
    decisions = history.standing(snapshot.decisions)
    broad = [decision for decision in decisions if decision.concepts or decision.action in ("add", "merge")]
    enricher = Enricher(workspace, lang=langs, all=hidden_too, snapshot=lay_over(snapshot.base, broad))
    found = Survey(Familiarity(enricher.langs))
    uses: dict[object, Use] = {}
    chance = random.Random(0).random
    for post in enricher.enrich_many(posts):
        found.posts += 1
        if post.error:
            found.refused.append(post.error)
        for mention in post.mentions:
            form, lead = spelling(mention.text), mention.senses[0] if mention.senses else None
            key = mention.entry, form, lead.id if lead else "", mention.show, mention.ambiguous, mention.rules
            if not (use := uses.get(key)):
                zipf = min(map(found.familiarity.zipf, term_keys(mention.text)), default=0)
                use = uses[key] = Use(form, mention, zipf)
                found.uses.setdefault(mention.entry, []).append(use)
            use.count += 1
            use.unsure += max(1 - lead.score, 0.5 * mention.ambiguous) if lead else 0
            use.capitals += has_name_capital(post.text, mention.start, mention.end)
            # Reservoir sampling, since a file's first posts often come from one place.
            if (place := use.count - 1 if use.count <= CONTEXTS else int(chance() * use.count)) < CONTEXTS:
                use.contexts[place : place + 1] = [Context(post.text, mention.start, mention.end)]
    return found


def has_name_capital(text: str, start: int, end: int) -> bool:
    before = text[max(0, start - 3) : start].rstrip()[-1:]
    return text[start].isupper() and not text[start:end].isupper() and before not in ("", ".", "!", "?", '"', ":")
