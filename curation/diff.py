"""What differs between two snapshots: in their terms, and in the mentions of a corpus."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import tee
from typing import Literal

import msgspec

from curation.wording import clipped, counted, describe_sense
from enrich.enricher import Enricher
from enrich.inputs import InputPost
from kg.snapshot import Snapshot
from ontology.posts import Mention, Post
from ontology.records import Entry
from workspace.errors import GlossatorError
from workspace.folder import Workspace

_RULINGS = {"": "", "show": " (kept)", "lead": " (comes first)"}


class TermChange(msgspec.Struct, tag="term", tag_field="kind"):
    term: str
    lang: str
    change: Literal["added", "removed", "changed"]
    lost: list[str]
    gained: list[str]


class PostChange(msgspec.Struct, tag="post", tag_field="kind"):
    id: str
    text: str
    lost: list[Mention]
    gained: list[Mention]


def changed_terms(old: Snapshot, new: Snapshot) -> Iterator[TermChange]:
    for id in sorted(old.entries.keys() | new.entries.keys()):
        before, after = old.entries.get(id), new.entries.get(id)
        if before != after and (entry := after or before):
            was, now = _facts(before), _facts(after)
            lost, gained = [fact for fact in was if fact not in now], [fact for fact in now if fact not in was]
            change: Literal["added", "removed", "changed"] = "changed" if before and after else "removed"
            yield TermChange(entry.term, entry.lang, change if before else "added", lost, gained)


def summarise_terms(old: Snapshot, new: Snapshot) -> str:
    counts = Counter(term.change for term in changed_terms(old, new))
    return ", ".join(f"{counted(count, 'term')} {change}" for change, count in counts.items()) or "no term changed"


def changed_posts(
    workspace: Workspace, old: Snapshot, new: Snapshot, posts: Iterable[InputPost], langs: Sequence[str]
) -> Iterator[PostChange]:
    """The posts in which a reader would see something else. A score that moves is no change."""
    enrichers = (Enricher(workspace, lang=langs, snapshot=snapshot) for snapshot in (old, new))
    for before, after in zip(*map(Enricher.enrich_many, enrichers, tee(posts)), strict=True):
        if before.error:
            raise GlossatorError(f"Cannot compare post {before.id[:40]}: {before.error}.")
        if before.mentions != after.mentions:
            was, now = _as_seen(before), _as_seen(after)
            if was.keys() != now.keys():
                lost, gained = [was[key] for key in was if key not in now], [now[key] for key in now if key not in was]
                yield PostChange(after.id, after.text, lost, gained)


def describe_difference(difference: TermChange | PostChange) -> Iterator[str]:
    if isinstance(difference, TermChange):
        yield f"{difference.change:<8} {difference.term} ({difference.lang})"
        lost, gained = difference.lost, difference.gained
    else:
        yield f"post {difference.id}: {clipped(' '.join(difference.text.split()), 110)}"
        lost, gained = ([_describe(each) for each in side] for side in (difference.lost, difference.gained))
    yield from (f"  {sign} {clipped(fact, 160)}" for sign, facts in (("-", lost), ("+", gained)) for fact in facts)


def _describe(mention: Mention) -> str:
    return f"{mention.text} ({mention.show}{', ambiguous' * mention.ambiguous}): {describe_sense(mention.senses[0])}"


def _facts(entry: Entry | None) -> list[str]:
    if not entry:
        return []
    senses = (
        f"sense{' (behind another)' if sense.same_as else _RULINGS[sense.ruling]}: {describe_sense(sense)}"
        for sense in entry.senses
    )
    return [*senses, *dict.fromkeys(f"form: {form.text}" for form in entry.forms)]


def _as_seen(post: Post) -> dict[tuple[int, str, str], Mention]:
    return {(mention.start, mention.entry, _describe(mention)): mention for mention in post.mentions}
