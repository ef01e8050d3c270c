"""Labelling tools' formats over HTTP, and Label Studio's ML backend."""

import io
import zipfile

import pytest

CONFIG = """<View><Text name="body" value="$tweet"/><TextArea name="glossator-definitions" toName="body"/>
<Labels name="answers" toName="body"><Label value="slur"/></Labels>
<Labels name="ours" toName="body"><Label value="Glossed"/></Labels></View>"""


def test_tasks_come_with_their_configuration_on_request(server):
    asked = {"posts": [{"text": "a zorp", "thread": "space", "old": "OLD"}], "format": "potato", "columns": ["thread"]}
    tasks = server.post("/v1/enrich", json=asked).text
    assert "space</p>" in tasks and "invented" in tasks and "OLD" not in tasks
    reply = server.post("/v1/enrich", json=asked | {"zip": True, "questionnaire": "hate-targets"})
    with zipfile.ZipFile(io.BytesIO(reply.content)) as archive:
        assert archive.read("tasks.jsonl").decode() == tasks and b'"grounds"' in archive.read("config.yaml")
    assert "invented" not in server.post("/v1/enrich", json=asked | {"plain": True}).text
    assert server.post("/v1/enrich", json={"text": "zorp", "plain": True}).json()["mentions"] == []


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"posts": ["a", "z" * 501], "format": "doccano"}, "Post '2' cannot become a task"),
        ({"text": "a", "format": "potato", "questionnaire": "questions.toml"}, "as an object, or as one of"),
        ({"text": "a", "format": "html", "questionnaire": "hate-targets"}, "Only these formats"),
        ({"text": "a", "format": "csv", "zip": True}, "labelling tool"),
        ({"text": "a", "format": "csv", "columns": ["thread"]}, "which no post has"),
    ],
)
def test_a_request_for_tasks_names_its_fault(server, problem, body, cause):
    assert cause in problem(server.post("/v1/enrich", json=body), 400)


def test_the_backend_speaks_label_studios_protocol(server):
    assert server.get("/label-studio/health").json() == {"status": "UP"}
    setup = server.post("/label-studio/setup", json={"project": "1.2", "schema": CONFIG, "access_token": "SECRET"})
    assert setup.json() == {"model_version": "glossator"}
    tasks = [{"id": 1, "data": {"tweet": text}} for text in ("😀😀 the zorp", "blorp")]
    asked = {"tasks": tasks, "label_config": CONFIG, "params": {"login": None}}
    found, quiet = server.post("/label-studio/predict", json=asked).json()["results"]
    span, definitions = found["result"]
    assert (span["from_name"], span["to_name"], span["readonly"], quiet["result"]) == ("ours", "body", True, [])
    assert span["value"] == {"start": 7, "end": 11, "text": "zorp", "labels": ["Glossed"]}
    assert definitions["value"]["text"] == [
        "zorp: (slur) An invented insult for a visitor from space. [lexicon, https://example.org/zorp]"
    ]
    dutch = server.post("/label-studio/nl/predict", json=asked).json()["results"]
    assert [len(each["result"]) for each in dutch] == [0, 2]
    assert "SECRET" not in server.log.read_text()
    assert server.get("/label-studio/health", headers={"X-Forwarded-For": "192.0.2.1"}).status_code == 401


@pytest.mark.parametrize(
    ("config", "data", "status", "cause"),
    [
        ("<View>", [{}], 400, "not plain XML"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><View/>', [{}], 400, "not plain XML"),
        (CONFIG.replace("Glossed", "Other"), [{}], 400, 'value="Glossed"'),
        (CONFIG, [{"text": "a"}], 400, "no text under 'tweet'"),
        (CONFIG, [{"tweet": "z" * 501}], 400, "limits.post_characters"),
        (CONFIG, [{"tweet": "a"}] * 21, 413, "limits.request_posts"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_the_backend_names_what_it_lacks(server, problem, config, data, status, cause):
    asked = {"tasks": [{"data": each} for each in data], "label_config": config}
    assert cause in problem(server.post("/label-studio/predict", json=asked), status)


def test_the_endpoint_serves_a_corpus_only_while_it_is_published(make_workspace, serve, run):
    server = serve(workspace := make_workspace())

    def has_posts():
        return server.get("/sparql", params={"query": "ASK { GRAPH ?g { ?post rdf:value 'a zorp' } }"}).json()[
            "boolean"
        ]

    enriched = server.post("/v1/enrich", json={"text": "a zorp", "format": "jsonl"}).text
    assert not has_posts()
    run("kg", "publish", "forum", "-", input=enriched, workspace=workspace)
    assert has_posts()
    run("kg", "withdraw", "forum", workspace=workspace)
    assert not has_posts()
