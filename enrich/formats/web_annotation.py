"""W3C Web Annotations in JSON-LD: one for each mention, then the posts that they point to. They count code points."""

import shutil
from collections.abc import Iterable, Iterator
from tempfile import SpooledTemporaryFile
from typing import Any, BinaryIO

from enrich.formats.glossary import columns_text, gloss, sense_text
from enrich.formats.options import Options
from enrich.formats.tasks import write_array
from ontology.identifiers import PREFIX, digest
from ontology.posts import Mention, Post, to_json

Node = dict[str, Any]

_AROUND = 32  # characters on each side of a quotation, by which a tool can find it again


def write(posts: Iterable[Post], out: BinaryIO, options: Options) -> None:
    with SpooledTemporaryFile(1 << 22) as sources:

        def items() -> Iterator[Node]:
            for post in posts:
                source, *annotations = nodes(post, options)
                sources.write((b",\n" if sources.tell() else b"\n") + to_json(source))
                yield from annotations

        out.write(b'{"@context": "http://www.w3.org/ns/anno.jsonld", "type": "AnnotationPage", "items": ')
        write_array(items(), out)
        out.write(b', "dcterms:references": [')
        sources.seek(0)
        shutil.copyfileobj(sources, out)
        out.write(b"\n]}\n")


def nodes(post: Post, options: Options) -> Iterator[Node]:
    """The post, then its annotations. Their IRIs come from their content, so two corpora never clash."""
    iri = f"{PREFIX}post:{digest(to_json((post.id, post.text)), 20)}"
    context = {"dcterms:description": columns_text(post, options)} if options.columns else {}
    yield {"id": iri, "type": "Text", "dcterms:identifier": post.id, "value": post.text, **context}
    for mention in post.mentions:
        yield _annotation(post, iri, mention)


def _annotation(post: Post, source: str, mention: Mention) -> Node:
    start, end = mention.start, mention.end
    around = {"prefix": post.text[max(start - _AROUND, 0) : start], "suffix": post.text[end : end + _AROUND]}
    selectors = [
        {"type": "TextPositionSelector", "start": start, "end": end},
        {"type": "TextQuoteSelector", "exact": mention.text, **around},
    ]
    meant = mention.senses[0].id if mention.senses else mention.entry
    definitions = [
        {"type": "TextualBody", "purpose": "describing", "value": sense_text(sense, link=True)}
        for sense in gloss(mention).senses
    ]
    return {
        "id": f"{PREFIX}annotation:{digest(to_json((source, post.snapshot, start, end, meant)), 20)}",
        "type": "Annotation",
        "motivation": "identifying",
        "generator": f"{PREFIX}snapshot:{post.snapshot}",
        "body": [{"id": meant}, *definitions],
        "target": {"type": "SpecificResource", "source": source, "selector": selectors},
    }
