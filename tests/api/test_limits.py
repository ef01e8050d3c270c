"""Every limit in the settings, met over HTTP."""

from contextlib import closing

import pytest

from api.app import create_app
from workspace.folder import Workspace
from workspace.settings import Limits

ANSWERS = [{"post": post, "who": who, "says": "ab"[post * who % 2]} for post in range(30) for who in range(3)]
AGREEMENT = {"json": {"answers": ANSWERS, "post": "post", "annotator": "who", "answer": "says"}}
CROSS_JOIN = "?a ?b ?c . ?d ?e ?f . ?g ?h ?i"


def query(text):
    return {"data": {"query": text}}


# The limit's value, a route, a request that is past it, and the status of the refusal.
CASES = {
    "post_characters": (5, "/v1/enrich", {"json": {"text": "z" * 6}}, 413),
    "request_posts": (2, "/v1/enrich", {"json": {"posts": ["a"] * 3}}, 413),
    "request_bytes": (100, "/v1/enrich", {"data": '{"text": "a"}'.ljust(101)}, 413),
    "agreement_seconds": (0.0001, "/v1/agreement", AGREEMENT, 413),
    "agreement_cells": (10, "/v1/agreement", AGREEMENT, 413),
    "sparql_query_bytes": (10, "/sparql", query("ASK {} #éé"), 413),
    "sparql_seconds": (0.2, "/sparql", query(f"SELECT (COUNT(*) AS ?n) {{ {CROSS_JOIN} }}"), 422),
    "sparql_memory_bytes": (30_000_000, "/sparql", query(f"SELECT * {{ {CROSS_JOIN} }} ORDER BY ?c"), 422),
    "sparql_rows": (2, "/sparql", query("SELECT * { ?s ?p ?o } LIMIT 3"), 422),
}


@pytest.mark.parametrize("name", Limits.__struct_fields__)
def test_a_request_past_a_limit_is_refused_by_its_name(tmp_path, name):
    value, route, sent, status = CASES[name]
    workspace = Workspace(tmp_path)
    workspace.settings_file.write_text(f"[limits]\n{name} = {value}")
    app = create_app(workspace)
    with closing(app.extensions["glossator"].engine):
        reply = app.test_client().post(route, **sent)
    assert reply.status_code == status
    assert f"limits.{name}" in reply.json["detail"]
