"""/label-studio/: a Label Studio ML backend, whose predictions are the spans and definitions of each task."""

from typing import Any
from xml.etree import ElementTree

import msgspec
from flask import Blueprint, Response

from api.enrichment import require_few
from api.openapi import operation
from api.parsing import json_reply, read_json, validate
from api.service import service
from enrich.enricher import parse_langs
from enrich.formats.glossary import glossary_text
from enrich.formats.label_studio import MODEL, SPANS, TEXT, regions
from enrich.formats.tasks import GLOSSED, as_tasks
from workspace.errors import GlossatorError

blueprint = Blueprint("label_studio", __name__, url_prefix="/label-studio")

DEFINITIONS = "glossator-definitions"


class Task(msgspec.Struct):
    data: dict[str, Any]


class PredictRequest(msgspec.Struct):
    """`label_config` says which field of a task is the post, and which controls show the spans and definitions."""

    tasks: list[Task]
    label_config: str = ""


class Layout(msgspec.Struct):
    """The names in a project's labelling configuration."""

    field: str = "text"
    spans: str = SPANS
    text: str = TEXT
    has_definitions: bool = False


@blueprint.get("/health")
@blueprint.get("/<lang>/health")
@operation(replies={"application/json": dict[str, str]})
def health(lang: str = "en") -> Response:
    """Tell Label Studio that its ML backend is up."""
    parse_langs(lang)
    return json_reply({"status": "UP"})


@blueprint.post("/setup")
@blueprint.post("/<lang>/setup")
@operation(body={"application/json": dict[str, Any]}, replies={"application/json": dict[str, str]})
def setup(lang: str = "en") -> Response:
    """Connect a Label Studio project. The access token that it sends is neither used nor kept."""
    sent = validate(read_json(), dict[str, Any])
    _layout(validate(sent.get("schema") or "", str))
    return json_reply({"model_version": MODEL})


@blueprint.post("/predict")
@blueprint.post("/<lang>/predict")
@operation(body={"application/json": PredictRequest}, replies={"application/json": dict[str, Any]})
def predict(lang: str = "en") -> Response:
    """Give Label Studio the spans and definitions of its tasks."""
    asked = validate(read_json(), PredictRequest)
    layout, here = _layout(asked.label_config), service()
    require_few(asked.tasks, here)
    texts = [task.data.get(layout.field) for task in asked.tasks]
    if not all(isinstance(text, str) for text in texts):
        raise GlossatorError(f"A task has no text under {layout.field!r:.40}, where the configuration looks for it.")
    posts = here.view().enricher(parse_langs(lang)).enrich_many({"text": text} for text in texts)
    results = []
    for post in as_tasks(posts, (), unique=False):
        result = regions(post, layout.spans, layout.text)
        if layout.has_definitions and (glossary := glossary_text(post)):
            place = {"id": DEFINITIONS, "from_name": DEFINITIONS, "to_name": layout.text}
            result.append({**place, "type": "textarea", "readonly": True, "value": {"text": glossary.splitlines()}})
        # The score is Label Studio's way to order tasks, so it is the same for all and says nothing of a post.
        results.append({"model_version": MODEL, "score": 0, "result": result})
    return json_reply({"results": results})


def _layout(config: str) -> Layout:
    if not config:
        return Layout()
    try:
        if "<!DOCTYPE" in config:
            raise ValueError("it declares a document type")
        root = ElementTree.fromstring(config)
    except (ElementTree.ParseError, ValueError) as error:
        raise GlossatorError(f"The labelling configuration is not plain XML: {error}.") from error
    fields = {text.get("name"): text.get("value", "").removeprefix("$") for text in root.iter("Text")}
    has_definitions = any(area.get("name") == DEFINITIONS for area in root.iter("TextArea"))
    for labels in root.iter("Labels"):
        if (text := labels.get("toName", "")) in fields and any(label.get("value") == GLOSSED for label in labels):
            return Layout(fields[text], labels.get("name", ""), text, has_definitions)
    raise GlossatorError(
        f'The labelling configuration needs <Labels> for a <Text>, with <Label value="{GLOSSED}"/>, '
        "so that the glossary's spans are never taken for answers."
    )
