import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from enrich.enricher import Enricher
from enrich.formats import FORMATS


def test_a_post_is_the_same_as_from_python(server):
    text = "😀😀 the zorps and Glim-Folk"
    post = server.post("/v1/enrich", json={"text": text}).json()
    assert post == Enricher(server.workspace).enrich(text).to_dict()
    assert [(mention["start"], mention["term"]) for mention in post["mentions"]] == [(7, "zorp"), (17, "glim folk")]


def test_a_batch_keeps_order_ids_and_other_keys(server):
    posts = [{"id": 12694319282953912321234, "text": "zorp", "by": [1]}, "glim", {"id": "007", "text": "z" * 501}, ""]
    got = server.post("/v1/enrich", json={"posts": posts}).json()["posts"]
    assert [post["id"] for post in got] == ["12694319282953912321234", "2", "007", "4"]
    assert [len(post["mentions"]) for post in got] == [1, 1, 0, 0]
    assert got[0]["meta"] == {"by": [1]}
    assert "limits.post_characters" in got[2]["error"]
    assert server.post("/v1/enrich", json={"posts": []}).json() == {"posts": []}


@pytest.mark.parametrize("body", [b'{"text": "\\ud83d zorp"}', b'\xef\xbb\xbf{"text": "\\ud83d zorp"}'])
def test_half_an_emoji_comes_back_as_it_went(server, body):
    post = server.post("/v1/enrich", data=body).json()
    assert (post["text"], post["mentions"][0]["start"]) == ("\ud83d zorp", 2)


def test_languages_are_chosen(server):
    def terms(**options):
        return [m["term"] for m in server.post("/v1/enrich", json={"text": "zorp blorp", **options}).json()["mentions"]]

    assert [terms(), terms(lang="nl"), terms(lang=["nl", "EN"])] == [["zorp"], ["blorp"], ["zorp", "blorp"]]


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_is_offered(server, format):
    reply = server.post("/v1/enrich", json={"posts": ["a zorp"], "format": format})
    assert (reply.status_code, reply.headers["Content-Type"]) == (200, FORMATS[format].media_type)
    assert reply.content


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ("", 400, "not JSON"),
        (b'{"text": "\xff"}', 400, "not JSON"),
        ("[" * 50_000, 400, "not JSON"),
        ([], 400, "Expected `object`"),
        ({}, 400, 'either "text" or "posts"'),
        ({"text": "a", "posts": []}, 400, 'either "text" or "posts"'),
        ({"text": 5}, 400, "$.text"),
        ({"txet": "a"}, 400, "unknown field `txet`"),
        ({"posts": [{"id": 1}]}, 400, "$.posts[0]"),
        ({"text": "a", "format": "doc"}, 400, "choose from json"),
        ({"text": "a", "lang": "English!"}, 400, "language code"),
        ({"text": "a", "snapshot": "../.."}, 400, "no snapshot"),
        ({"text": "z" * 501}, 413, "limits.post_characters"),
        ({"posts": [""] * 21}, 413, "limits.request_posts"),
        ({"text": "z" * 200_000}, 413, "limits.request_bytes"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_request_is_told_why(server, problem, body, status, cause):
    data = body if isinstance(body, str | bytes) else json.dumps(body)
    assert cause in problem(server.post("/v1/enrich", data=data), status)


def test_a_body_of_unstated_length_is_read_and_limited(server, problem):
    assert server.post("/v1/enrich", data=iter([b'{"text": ', b'"zorp"}'])).json()["text"] == "zorp"
    padded = iter([b'{"text": "zorp"}', b" " * 200_000])
    refused = server.post("/v1/enrich", data=padded)
    assert "limits.request_bytes" in problem(refused, 413)
    assert refused.headers["Connection"] == "close"


def test_other_mistakes_are_problems_too(server, problem):
    assert "/openapi.json" in problem(server.get("/v2/enrich"), 404)
    reply = server.get("/v1/enrich")
    assert problem(reply, 405)
    assert "POST" in reply.headers["Allow"]


TEXT = st.text(st.characters(), max_size=8)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["id", "text"]) | TEXT, inner),
    max_leaves=5,
)


@given(st.dictionaries(st.sampled_from(["text", "posts", "id", "lang", "all", "format", "snapshot"]), VALUES))
def test_no_request_is_a_server_error(server, body):
    for sent in (body, {"text": "zorp"} | body, {"posts": [body]}):
        assert server.post("/v1/enrich", data=json.dumps(sent)).status_code in (200, 400)


def test_openapi_describes_the_routes_and_resolves(server):
    reply = server.get("/openapi.json")
    paths, schemas = reply.json()["paths"], reply.json()["components"]["schemas"]
    assert {"/v1/enrich", "/v1/terms", "/sparql", "/health"} <= set(paths)
    assert {part.partition('"')[0] for part in reply.text.split('"#/components/schemas/')[1:]} == set(schemas)
    assert schemas["EnrichRequest"]["properties"]["format"]["enum"] == ["json", *FORMATS]
    assert {"q", "label", "limit"} < {each["name"] for each in paths["/v1/terms"]["get"]["parameters"]}
    assert paths["/health"]["get"]["security"] == []
