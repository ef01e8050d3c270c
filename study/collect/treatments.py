"""A post as it was frozen, and what each arm is shown of it."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

import msgspec
from msgspec.structs import replace

from enrich.enricher import Enricher
from enrich.familiarity import Familiarity
from enrich.folding import fold
from enrich.formats.glossary import Gloss, glossary
from ontology.labels import is_loaded
from ontology.posts import Mention, Post
from study.design.folder import Draft, StudyPost
from study.design.model import Arm
from workspace.errors import GlossatorError

Kind = Literal["post", "gold", "attention"]

_EVERYDAY = 5.2  # Zipf; "it" and "little" have offensive senses too, and would be underlined in every post


class Frozen(msgspec.Struct, frozen=True, omit_defaults=True):
    """`ranked` are the mentions that enrichment shows, and `listed` the dictionary's. Only a check has `expected`."""

    post: StudyPost
    kind: Kind
    expected: dict[str, list[str]] = {}
    ranked: list[Mention] = []
    listed: list[Mention] = []


class View(msgspec.Struct, frozen=True):
    """All that a page may use of a post: no id, no kind, and nothing that belongs to another arm."""

    post: Post
    parent: str
    thread: str
    dictionary: list[Gloss]

    @property
    def glosses(self) -> list[Gloss]:
        return self.dictionary or glossary(self.post)

    @property
    def defined(self) -> list[str]:
        return list(dict.fromkeys(gloss.term for gloss in self.glosses if gloss.senses))

    def record(self) -> list[dict[str, Any]]:
        """What an answer keeps of it."""
        return [{"term": gloss.term, "senses": [sense.id for sense in gloss.senses]} for gloss in self.glosses]


def view(frozen: Frozen, treatment: Arm) -> View:
    source = frozen.post
    mentions = {"plain": [], "dictionary": frozen.listed}.get(treatment, frozen.ranked)
    entries = {}
    if treatment == "dictionary":
        entries = {each.term: Gloss(each.term, each.show, each.senses) for each in mentions}
    if treatment != "definitions":
        mentions = [replace(mention, senses=(), ambiguous=False) for mention in mentions]
    return View(Post("", source.text, "", "", mentions), source.parent, source.thread, list(entries.values()))


def freeze(draft: Draft, enricher: Enricher) -> list[Frozen]:
    """The posts to label come first, so their numbers are those of the plan."""
    design = draft.design
    items = [Frozen(post, "post") for post in draft.posts]
    kinds: tuple[Kind, ...] = ("gold", "attention")
    for kind in kinds:
        for number, check in enumerate(getattr(design, kind), 1):
            post = draft.known[check.post] if check.post else StudyPost(f"{kind}-{number}", check.text)
            items.append(Frozen(post, kind, check.expected))
    texts = [item.post.text for item in items]
    listed = _dictionary(enricher, texts) if "dictionary" in design.arms else ([] for _ in texts)
    frozen = []
    for item, enriched, words in zip(items, enricher.enrich_many(texts), listed, strict=True):
        if enriched.error:
            raise GlossatorError(f"Cannot use post {item.post.id:.40}: {enriched.error}.")
        frozen.append(replace(item, ranked=enriched.mentions, listed=words))
    return frozen


def _dictionary(enricher: Enricher, texts: Sequence[str]) -> Iterator[list[Mention]]:
    """Whether a word is underlined, and what is said of it, depend on its spelling and never on its post.

    Each word that the graph knows is looked up alone, so neither the ranker nor a curator's ruling on a post shows.
    """
    posts = list(enricher.enrich_many(texts, all=True))
    found = {mention.text: mention for post in posts for mention in post.mentions}
    entries, familiarity = {}, Familiarity(enricher.langs)
    for (written, mention), alone in zip(found.items(), enricher.enrich_many(found, all=True), strict=True):
        own = next((each for each in alone.mentions if each.text == written), None)
        senses = [replace(sense, score=0) for sense in (own or mention).senses if sense.definition]
        may_offend = any(is_loaded(sense.labels) for sense in senses) and familiarity.zipf(fold(written)) < _EVERYDAY
        if senses and (may_offend or (own and own.show != "hide")):
            senses.sort(key=lambda sense: (sense.definition.casefold(), sense.id))
            entries[written] = Mention(0, 0, written, written.lower(), "", (), "define", False, tuple(senses))
    for post in posts:
        yield [replace(entries[m.text], start=m.start, end=m.end) for m in post.mentions if m.text in entries]
