import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
import rdflib
import requests
import SPARQLWrapper as wrapper

from api.app import create_app

TERM = 'SELECT ?term { ?entry lime:language "nl" ; rdfs:label ?term }'
LABELS = "CONSTRUCT WHERE { ?sense gl:label ?label }"
RUNAWAY = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }"


def client(server, query, format=None, method="GET"):
    sparql = wrapper.SPARQLWrapper(f"{server.url}/sparql", returnFormat=format or wrapper.XML)
    sparql.setQuery(query)
    sparql.setMethod(method)
    return sparql


@pytest.mark.parametrize(
    ("method", "encoding"), [("GET", "urlencoded"), ("POST", "urlencoded"), ("POST", "postdirectly")]
)
def test_sparqlwrapper_gets_answers(server, method, encoding):
    sparql = client(server, TERM, wrapper.JSON, method)
    sparql.setRequestMethod(encoding)
    assert sparql.queryAndConvert()["results"]["bindings"][0]["term"]["value"] == "blorp"


@pytest.mark.filterwarnings("error::RuntimeWarning", "ignore::DeprecationWarning")
def test_sparqlwrapper_gets_each_format_it_asks_for(server):
    assert client(server, TERM).queryAndConvert().getElementsByTagName("literal")[0].firstChild.data == "blorp"
    assert client(server, TERM, wrapper.CSV).queryAndConvert() == b"term\r\nblorp\r\n"
    assert client(server, TERM, wrapper.TSV).queryAndConvert() == b'?term\n"blorp"@nl\n'
    for format in (wrapper.XML, wrapper.RDFXML, wrapper.JSONLD):
        assert len(client(server, LABELS, format).queryAndConvert()) == 5
    for format in (wrapper.TURTLE, wrapper.N3):
        assert len(rdflib.Graph().parse(data=client(server, LABELS, format).queryAndConvert(), format="n3")) == 5
    with pytest.raises(wrapper.SPARQLExceptions.QueryBadFormed, match="not valid SPARQL"):
        client(server, "SELECT nothing").query()


@pytest.mark.parametrize(
    ("query", "accept", "media_type"),
    [
        (TERM, None, "application/sparql-results+json"),
        (TERM, "*/*", "application/sparql-results+json"),
        (TERM, "application/json", "application/sparql-results+json"),
        (TERM, "text/csv, */*", "text/csv"),
        (TERM, "text/csv;q=0.5, application/sparql-results+xml;charset=utf-8", "application/sparql-results+xml"),
        (TERM, "application/sparql-results+json;q=0, */*", "application/sparql-results+xml"),
        (LABELS, "*/*", "text/turtle"),
        (LABELS, "application/sparql-results+json, application/ld+json;q=0.9", "application/ld+json"),
        (LABELS, "text/csv", "application/problem+json"),
    ],
)
def test_negotiation(server, query, accept, media_type):
    reply = server.get("/sparql", params={"query": query}, headers={"Accept": accept})
    assert reply.headers["Content-Type"].partition(";")[0] == media_type
    assert reply.status_code == (406 if "problem" in media_type else 200)


def test_dataset_parameters(server):
    def count(**graphs):
        query = "SELECT ?s { { ?s a ontolex:LexicalSense } UNION { GRAPH ?g { ?s a ontolex:LexicalSense } } }"
        params = {f"{kind}-graph-uri": iris for kind, iris in graphs.items()}
        reply = server.post("/sparql", params=params, data=query, headers={"Content-Type": "application/sparql-query"})
        return len(reply.json()["results"]["bindings"])

    source = "urn:glossator:source:lexicon"
    assert [count(), count(default=source), count(named=["urn:none", source]), count(default="urn:none")] == [
        10,
        5,
        5,
        0,
    ]


def test_the_service_describes_itself(server):
    graph = rdflib.Graph().parse(data=server.get("/sparql").text, format="turtle")
    sd = rdflib.Namespace("http://www.w3.org/ns/sparql-service-description#")
    assert [str(url) for url in graph.objects(None, sd.endpoint)] == [f"{server.url}/sparql"]
    assert [str(name) for name in graph.objects(None, sd.name)] == ["urn:glossator:source:lexicon"]


@pytest.mark.parametrize(
    ("sent", "status", "cause"),
    [
        ({"data": {"update": "DROP ALL"}}, 400, "read-only"),
        ({"data": "DROP ALL", "headers": {"Content-Type": "application/sparql-update"}}, 415, "read-only"),
        ({"data": {"format": "csv"}}, 400, "no query"),
        ({"data": {"query": [TERM, TERM]}}, 400, "one query"),
        ({"data": {"query": TERM, "format": "doc"}}, 400, "choose from"),
        ({"data": {"query": b"\xff"}}, 400, "UTF-8"),
        ({"data": {"query": "ASK {} #" + "x" * 100_000}}, 413, "limits.sparql_query_bytes"),
        ({"data": {"query": "SELECT * { ?a ?b ?c . ?d ?e ?f }"}}, 422, "limits.sparql_rows"),
        ({"data": {"query": "ASK { FILTER" + "(" * 20_000 + "1" + ")" * 20_000 + "}"}}, 400, "deep nesting"),
    ],
)
def test_refusals(server, problem, sent, status, cause):
    assert cause in problem(server.post("/sparql", **sent), status)
    assert "blorp" in server.get("/sparql", params={"query": TERM}).text


def test_runaway_queries_stop_and_hold_up_nothing_else(server, problem):
    with ThreadPoolExecutor(40) as pool:
        asked = [pool.submit(requests.post, f"{server.url}/sparql", {"query": RUNAWAY}, timeout=60) for _ in range(40)]
        time.sleep(0.5)
        assert server.get("/health").ok
        assert server.post("/v1/enrich", json={"text": "zorp"}).json()["mentions"]
        answered_meanwhile = {each.result().status_code for each in asked if each.done()}
    assert answered_meanwhile <= {503}
    replies = {each.result().status_code: each.result() for each in asked}
    assert "limits.sparql_seconds" in problem(replies[422], 422)
    assert replies[503].headers["Retry-After"]
    assert "blorp" in server.get("/sparql", params={"query": TERM}).text


def test_a_store_in_memory_needs_its_files_no_longer_and_follows_a_decision(make_workspace, run, monkeypatch):
    monkeypatch.setenv("GLOSSATOR_SPARQL_IN_MEMORY", "1")
    app = create_app(workspace := make_workspace())
    here = app.extensions["glossator"]

    def holds(pattern):
        return app.test_client().post("/sparql", data={"query": f"ASK {{ {pattern} }}"}).json["boolean"]

    with closing(here.engine):
        assert holds('?entry rdfs:label "zorp"@en')
        run("curate", "prune", "zorp", workspace=workspace)
        here.follow()
        assert not holds('?entry rdfs:label "zorp"@en')
        for path in workspace.snapshots.rglob("*.sst"):
            path.write_bytes(b"")
        assert holds('GRAPH source:lexicon { ?entry rdfs:label "zorp"@en }')
