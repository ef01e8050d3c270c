"""GET /v1/terms, and the pages that list and show terms."""

from typing import Annotated
from urllib.parse import urlencode

import msgspec
from flask import Blueprint, Response, render_template, request, url_for
from werkzeug.exceptions import NotFound

from api.openapi import operation
from api.parsing import json_reply, read_args
from api.service import service
from enrich.formats.glossary import credit_text, label_text
from kg.search import Search
from ontology.identifiers import entry_id
from ontology.labels import LABELS
from ontology.records import Entry, Sense
from ontology.targets import targets

blueprint = Blueprint("terms", __name__)
blueprint.add_app_template_global(credit_text)
blueprint.add_app_template_global(label_text)


class TermsRequest(Search, frozen=True, forbid_unknown_fields=True):
    limit: Annotated[int, msgspec.Meta(ge=1, le=1000)] = 50
    offset: Annotated[int, msgspec.Meta(ge=0)] = 0
    snapshot: Annotated[str, msgspec.Meta(description="Default: the one in use.")] = ""


class TermSense(msgspec.Struct):
    """`same_as` is the id of the sense that says the same and is shown in this one's place."""

    id: str
    definition: str
    pos: str
    labels: tuple[str, ...]
    qualifier: str
    targets: tuple[str, ...]
    source: str
    url: str
    license: str
    model_written: bool
    same_as: str


class Term(msgspec.Struct):
    id: str
    term: str
    lang: str
    forms: list[str]
    senses: list[TermSense]


class Terms(msgspec.Struct):
    """`next` is the address of the following page, in the same snapshot, or null on the last."""

    snapshot: str
    total: int
    next: str | None
    terms: list[Term]


@blueprint.get("/v1/terms")
@operation(args=TermsRequest, replies={"application/json": Terms})
def search() -> Response:
    """Search the terms, a page at a time."""
    return json_reply(_find(read_args(TermsRequest)))


@blueprint.get("/terms")
def browse() -> str:
    asked = read_args(TermsRequest)
    return render_template("terms.html", asked=asked, found=_find(asked), labels=LABELS, targets=targets())


@blueprint.get("/terms/<lang>/<path:term>")
def show(lang: str, term: str) -> str:
    entry = service().view(request.args.get("snapshot")).snapshot.entries.get(entry_id(lang, term))
    if entry is None:
        raise NotFound(f"There is no term {term!r:.80} in the language {lang!r:.20}; /terms can search for it.")
    return render_template("term.html", term=_term(entry), targets=targets())


def _find(asked: TermsRequest) -> Terms:
    view = service().view(asked.snapshot)
    entries = view.terms.find(asked)
    end = asked.offset + asked.limit
    following = request.args.to_dict() | {"offset": str(end), "snapshot": view.snapshot.id}
    link = f"{url_for(request.endpoint or '')}?{urlencode(following)}" if end < len(entries) else None
    return Terms(view.snapshot.id, len(entries), link, [_term(entry) for entry in entries[asked.offset : end]])


def _term(entry: Entry) -> Term:
    forms = dict.fromkeys(form.text for form in entry.forms if form.kind != "related")
    return Term(entry.id, entry.term, entry.lang, list(forms), [_sense(sense) for sense in entry.senses])


def _sense(sense: Sense) -> TermSense:
    return TermSense(
        *(sense.id, sense.definition, sense.pos, sense.labels, sense.qualifier, sense.targets),
        *(sense.source, sense.url, sense.license, sense.model_written, sense.same_as),
    )
