"""Walking a wiki's categories, which Wiktionary and DBpedia both have."""

from collections.abc import Callable, Mapping, Sequence
from urllib.parse import unquote

import msgspec

from kg.sources.reading import Reading, is_url
from kg.sources.replies import Replies
from workspace.errors import GlossatorError

DEPTH = 2  # further down, categories drift off their subject


class Category(msgspec.Struct):
    pages: list[str] = []
    subcategories: list[str] = []


def category_name(written: str) -> str:
    """A name as the wiki spells it, from one that may have been copied from a page or its address."""
    name = (unquote(written) if is_url(written) else written).rpartition("Category:")[2]
    return " ".join(name.replace("_", " ").split())


def walk(
    reading: Reading, replies: Replies, roots: Mapping[str, Sequence[str]], fetch: Callable[[str], Category]
) -> dict[str, Category]:
    """The categories at and below `roots`, which gives each name's spellings. Names that match nothing are reported."""
    subject = f"{reading.source.name} categories"
    found: dict[str, Category] = {}
    level = {spelling for spellings in roots.values() for spelling in spellings}
    for _ in range(DEPTH + 1):
        found.update(replies.get(subject, level, lambda names: {name: fetch(name) for name in names}, Category))
        level = {below for name in level for below in found[name].subcategories} - found.keys()
    if not any(category.pages for category in found.values()):
        replies.forget(subject, found)  # or mending the server would change nothing
        fix = "check the address, --category and --lang"
        raise GlossatorError(f"No category of {reading.source.name} holds a page ({'; '.join(roots)}): {fix}.")
    if empty := [name for name, spellings in roots.items() if all(found[one] == Category() for one in spellings)]:
        reading.warn(f"{reading.source.name}: these categories match nothing: {'; '.join(empty)}.")
    return found
