"""The Flask app. A new subject is a module with a `blueprint`, and a place in SUBJECTS."""

from flask import Flask, Response

from api import (
    access,
    agreement,
    annotators,
    enrichment,
    health,
    label_studio,
    openapi,
    problems,
    sparql,
    studies,
    terms,
)
from api.gateway import Gateway
from api.service import Service
from workspace.folder import Workspace

SUBJECTS = (
    enrichment,
    label_studio,
    terms,
    sparql,
    agreement,
    studies,
    annotators,
    health,
    openapi,
)


def create_app(workspace: Workspace, *, public_url: str = "") -> Flask:
    """With `public_url`, the address at which others reach the server, the read token is never waived."""
    app = Flask(__name__)
    service = app.extensions["glossator"] = Service(workspace, public_url)
    app.config["MAX_CONTENT_LENGTH"] = service.limits.request_bytes
    app.url_map.merge_slashes = False  # a term may hold any text
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.before_request(access.check)
    app.after_request(_in_one_piece)
    app.register_error_handler(Exception, problems.as_problem)
    for subject in SUBJECTS:
        app.register_blueprint(subject.blueprint)
    app.wsgi_app = Gateway(enrichment.with_shortcut(app, service), service)  # type: ignore[method-assign]
    return app


def _in_one_piece(reply: Response) -> Response:
    """Passed through, a body reaches granian as a list, which it sends with the headers instead of streaming it.

    That is quicker, and a proxy can ask another server only if this one died before sending anything.
    """
    reply.direct_passthrough |= reply.is_sequence
    return reply
