"""/health, for a proxy or a monitor."""

import msgspec
from flask import Blueprint, Response

from api.access import public
from api.openapi import operation
from api.parsing import json_reply
from api.service import service
from ontology.version import __version__

blueprint = Blueprint("health", __name__)


class Health(msgspec.Struct):
    status: str
    snapshot: str
    version: str


@blueprint.get("/health")
@operation(replies={"application/json": Health})
@public
def health() -> Response:
    """Whether the server is up, and which snapshot it uses."""
    return json_reply(Health("ok", service().view().snapshot.id, __version__))
