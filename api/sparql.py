"""/sparql: the SPARQL 1.1 Protocol, its service description, and the query page."""

from typing import Any

import msgspec
from flask import Blueprint, Response, render_template, request
from werkzeug.datastructures import CombinedMultiDict, MultiDict
from werkzeug.exceptions import UnsupportedMediaType

from api.openapi import operation
from api.parsing import read_form, read_text
from api.problems import status_of
from api.service import service
from kg.sparql.description import description_query
from kg.sparql.examples import examples
from kg.sparql.messages import GRAPH_FORMATS, READ_ONLY, RESULT_FORMATS, Answer, Query, formats_named
from kg.sparql.reading import as_grid
from ontology.rdf_prefixes import PREFIXES
from workspace.errors import GlossatorError

blueprint = Blueprint("sparql", __name__)

FORM = "application/x-www-form-urlencoded"
DIRECT = "application/sparql-query"
PAGE_ROWS = 1000

_FORMATS = RESULT_FORMATS | GRAPH_FORMATS
# Media types that clients send for want of the standard ones.
_ALSO_ACCEPTED = {
    "json": ("application/json",),
    "xml": ("application/xml", "text/xml"),
    "turtle": ("application/turtle", "application/x-turtle", "text/n3"),
    "ntriples": ("text/plain",),
    "jsonld": ("application/json",),
    "rdfxml": ("application/xml", "text/xml"),
}
_REPLIES = {media_type: Any if media_type.endswith("json") else str for media_type in _FORMATS.values()}


class SparqlRequest(msgspec.Struct, rename="kebab"):
    """With no `query`, GET gives the service description. `format` takes the place of the Accept header."""

    query: str = ""
    default_graph_uri: tuple[str, ...] = ()
    named_graph_uri: tuple[str, ...] = ()
    format: str = ""
    snapshot: str = ""


@blueprint.get("/sparql")
@operation(args=SparqlRequest, replies=_REPLIES)
def by_url() -> Response:
    """Ask a read-only SPARQL query."""
    return _respond(_parse(request.args))


@blueprint.post("/sparql")
@operation(body={FORM: SparqlRequest, DIRECT: str}, replies=_REPLIES)
def by_body() -> Response:
    """Ask a read-only SPARQL query that is too long for a URL."""
    if request.mimetype not in (FORM, DIRECT):
        raise UnsupportedMediaType(f"Send the query as {DIRECT} or as {FORM}. {READ_ONLY}")
    body = read_form() if request.mimetype == FORM else MultiDict({"query": read_text()})
    asked = _parse(CombinedMultiDict([body, request.args]))
    if not asked.query and not _wants_page(asked):
        raise GlossatorError("The request has no query.")
    return _respond(asked)


def _parse(sent: MultiDict[str, str]) -> SparqlRequest:
    if "update" in sent:
        raise GlossatorError(READ_ONLY)
    if len(sent.getlist("query")) > 1:
        raise GlossatorError("Give one query at a time.")
    graphs = (tuple(filter(None, sent.getlist(f"{kind}-graph-uri"))) for kind in ("default", "named"))
    # SPARQLWrapper repeats its format as `output` and `results`; other clients send only one of them.
    format = sent.get("format") or sent.get("output") or sent.get("results", "")
    return SparqlRequest(sent.get("query", ""), next(graphs), next(graphs), format, sent.get("snapshot", ""))


def _respond(asked: SparqlRequest) -> Response:
    if _wants_page(asked):
        return _page(asked)
    # In a query string, the plus of a media type arrives as a space unless it was escaped.
    formats = formats_named(asked.format.replace(" ", "+")) if asked.format else _accepted()
    if asked.format and not formats:
        raise GlossatorError(f"There is no format {asked.format!r:.60}; choose from {', '.join(_FORMATS)}.")
    if not asked.query:
        public = service().public_url
        asked = SparqlRequest(description_query(f"{public.geturl()}/sparql" if public else request.base_url))
    answer = _ask(asked, formats)
    return Response(answer.body, mimetype=answer.media_type, headers={"Vary": "Accept"})


def _ask(asked: SparqlRequest, formats: tuple[str, ...]) -> Answer:
    here = service()
    query = Query(asked.query, formats, asked.default_graph_uri, asked.named_graph_uri)
    return here.engine.ask(here.view(asked.snapshot).snapshot, query)


def _accepted() -> tuple[str, ...]:
    accept = request.accept_mimetypes
    if not accept:
        return tuple(_FORMATS)
    stated = {value.partition(";")[0]: quality for value, quality in accept}

    def preference(format: str) -> tuple[float, bool]:
        names = (_FORMATS[format], *_ALSO_ACCEPTED.get(format, ()))
        return next(((stated[name], True) for name in names if name in stated), (accept[names[0]], False))

    return tuple(format for format in sorted(_FORMATS, key=preference, reverse=True) if preference(format)[0])


def _wants_page(asked: SparqlRequest) -> bool:
    return not asked.format and request.headers.get("Accept", "").startswith("text/html")


def _page(asked: SparqlRequest) -> Response:
    shown: dict[str, object] = {}
    status = 200
    if asked.query:
        try:
            answer = _ask(asked, ("json", "turtle"))
            shown = {"grid": as_grid(answer)} if answer.format == "json" else {"turtle": answer.body.decode()}
        except GlossatorError as error:
            shown, status = {"error": str(error)}, status_of(error)
    page = render_template(
        "sparql.html", query=asked.query, examples=examples(), prefixes=PREFIXES, most=PAGE_ROWS, **shown
    )
    return Response(page, status, {"Vary": "Accept"})
