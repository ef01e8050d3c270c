"""Overriding one mention, named by its post and its word."""

import re
from collections.abc import Iterable

from curation import changes
from curation.curator import Curator
from curation.finding import draft_of, find_meaning, find_term
from enrich.enricher import Enricher
from enrich.inputs import InputPost
from ontology.decisions import Change
from workspace.errors import GlossatorError


def text_of(posts: Iterable[InputPost], id: str) -> str:
    texts = {post.text for post in posts if post.id == id}
    if len(texts) != 1:
        raise GlossatorError(f"{len(texts) or 'No'} posts have the id {id!r:.40}: give the post's text with --text.")
    return texts.pop()


def override_word(
    curator: Curator,
    text: str,
    word: str,
    *,
    nth: int | None = None,
    hide: bool = False,
    term: str | None = None,
    sense: str | None = None,
    lang: str | None = None,
) -> Change:
    """Hide the word, or give it a sense of `term`, which by default is the one that it is linked to."""
    if hide == bool(term or sense):
        raise GlossatorError("Say what the mention should be: either --hide, or --sense NUMBER and perhaps --term.")
    start, end = _span(text, word, nth)
    snapshot = curator.snapshot
    linked = Enricher(curator.workspace, lang=lang or "en", all=True, snapshot=snapshot).enrich(text).mentions
    mention = next((mention for mention in linked if mention.start < end and start < mention.end), None)
    draft = draft_of(snapshot, mention.entry) if mention and not term else None
    if hide:
        return changes.override(text, start, end, draft)
    if mention and draft:
        start, end = mention.start, mention.end
    draft = draft or find_term(snapshot, term or word, lang)
    return changes.override(text, start, end, draft, find_meaning(draft, sense))


def _span(text: str, word: str, nth: int | None) -> tuple[int, int]:
    pattern = r"\s+".join(map(re.escape, word.split()))
    whole, inside = (list(re.finditer(each, text, re.IGNORECASE)) for each in (rf"(?<!\w){pattern}(?!\w)", pattern))
    found = whole or inside
    if not (pattern and found):
        raise GlossatorError(f"The post does not hold {word!r:.60}: give the word as it is written there.")
    if (nth is None and len(found) > 1) or (nth or 1) > len(found):
        raise GlossatorError(f"The post holds {word!r:.60} {len(found)} times: choose with --nth, from 1.")
    return found[(nth or 1) - 1].span()
