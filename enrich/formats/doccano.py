"""doccano: spans, with the glossary as metadata, and lists of labels to import. It counts UTF-16 units."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

from enrich.formats.glossary import columns_text, glossary_text
from enrich.formats.options import Options
from enrich.formats.questions import CHOICES, joined, questions, span_options
from enrich.formats.tasks import GLOSSED, write_lines
from ontology.posts import Post


def write(posts: Iterable[Post], out: BinaryIO, options: Options) -> None:
    write_lines((_task(post, options) for post in posts), out)


def configuration(options: Options, tasks_file: str) -> dict[str, str]:
    asked = questions(options)
    spans = [joined(each, option) for each in asked if each.type == "words" for option in span_options(each)]
    categories = [joined(each, option) for each in asked if each.type in CHOICES for option in each.options]
    files = {"span-labels.json": _labels([GLOSSED, *spans])}
    return files | ({"category-labels.json": _labels(categories)} if asked else {})


def _labels(names: list[str]) -> str:
    labels = [
        {"text": name, "backgroundColor": "#3b82f6" if name == GLOSSED else "#b45309", "textColor": "#ffffff"}
        for name in names
    ]
    return json.dumps(labels, ensure_ascii=False, indent=2) + "\n"


def _task(post: Post, options: Options) -> dict[str, Any]:
    # The one kind of project that has both categories and spans has its own names for them.
    spans = {"cats": [], "entities": list(_spans(post))} if options.questionnaire else {"label": list(_spans(post))}
    context = {"context": columns_text(post, options)} if options.columns else {}
    return {"text": post.text, **spans, "post": post.id, **context, "glossary": glossary_text(post)}


def _spans(post: Post) -> Iterator[tuple[int, int, str]]:
    at = units = 0
    for mention in post.mentions:
        start = units + _units(post.text[at : mention.start])
        at, units = mention.end, start + _units(mention.text)
        yield start, units, GLOSSED


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2
