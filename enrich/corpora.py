"""Publishing enriched posts to SPARQL, as the same Web Annotations that `--format web-annotation` writes."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence

import msgspec
from pyoxigraph import Literal, Quad, RdfFormat, parse

from enrich.formats import Options
from enrich.formats.tasks import as_tasks
from enrich.formats.web_annotation import nodes
from kg.sparql import corpora
from ontology.posts import Post, to_json
from ontology.rdf import literal
from ontology.rdf_prefixes import PREFIXES
from workspace.errors import GlossatorError
from workspace.folder import Workspace
from workspace.tables import open_table

_BATCH = 200

# As much of the W3C's context as our annotations use, so that nothing is fetched.
_CONTEXT = {
    **{prefix: PREFIXES[prefix] for prefix in ("oa", "dcterms", "rdf", "xsd")},
    "id": "@id",
    "type": "@type",
    "value": "rdf:value",
    "Text": "http://purl.org/dc/dcmitype/Text",
    "body": {"@id": "oa:hasBody", "@type": "@id"},
    "target": {"@id": "oa:hasTarget", "@type": "@id"},
    "source": {"@id": "oa:hasSource", "@type": "@id"},
    "selector": {"@id": "oa:hasSelector", "@type": "@id"},
    "generator": {"@id": "http://www.w3.org/ns/activitystreams#generator", "@type": "@id"},
    "motivation": {"@id": "oa:motivatedBy", "@type": "@vocab"},
    "purpose": {"@id": "oa:hasPurpose", "@type": "@vocab"},
    **{name: {"@id": f"oa:{name}", "@type": "xsd:nonNegativeInteger"} for name in ("start", "end")},
    **{
        name: f"oa:{name}"
        for name in "Annotation SpecificResource TextualBody TextPositionSelector TextQuoteSelector "
        "identifying describing exact prefix suffix".split()
    },
}


def publish(workspace: Workspace, name: str, paths: Sequence[str]) -> Counter[str]:
    """Only ids, texts and the mentions that annotators would see. Counts `posts`, `mentions` and those `refused`."""
    graph, counts = corpora.graph_of(name), Counter[str]()

    def quads() -> Iterator[Quad]:
        posts = as_tasks(_read(paths, counts), (), unique=False)
        while batch := list(itertools.islice(posts, _BATCH)):
            counts.update(posts=len(batch), mentions=sum(len(post.mentions) for post in batch))
            yield from _quads(batch, graph.value)
        if not counts["posts"]:
            raise GlossatorError("There are no enriched posts to publish.")

    corpora.publish(workspace, name, quads())
    return counts


def _quads(posts: list[Post], graph: str) -> Iterator[Quad]:
    described = [node for post in posts for node in nodes(post, Options())]
    document = to_json({"@context": _CONTEXT, "@id": graph, "@graph": described})
    quads = parse(document, RdfFormat.JSON_LD, rename_blank_nodes=True)
    written = "".join(post.id + post.text for post in posts)
    return quads if literal(written).value == written else map(_fit_for_xml, quads)


def _fit_for_xml(quad: Quad) -> Quad:
    if isinstance(value := quad.object, Literal) and (fit := literal(value.value)).value != value.value:
        return Quad(quad.subject, quad.predicate, fit, quad.graph_name)
    return quad


def _read(paths: Sequence[str], counts: Counter[str]) -> Iterator[Post]:
    for path in paths:
        with open_table(path) as table:
            for row in table:
                try:
                    post = msgspec.convert(row.cells, Post)
                except msgspec.ValidationError as error:
                    cause = f"it is not a post as `glossator enrich` writes it in JSONL ({error})"
                    raise table.error(row, cause) from error
                if post.error:
                    counts["refused"] += 1
                else:
                    yield post
