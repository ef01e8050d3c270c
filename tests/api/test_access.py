import pytest
import SPARQLWrapper as wrapper

from api.access import admin, level_of
from api.app import create_app
from workspace.errors import GlossatorError
from workspace.folder import Workspace
from workspace.tokens import ensure_tokens, read_tokens

PROXIED = {"X-Forwarded-For": "192.0.2.1"}


@pytest.fixture(scope="module")
def tokens(small_workspace):
    return ensure_tokens(small_workspace)


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


@pytest.mark.parametrize(
    "headers",
    [
        PROXIED,
        {"Forwarded": "for=192.0.2.1"},
        {"X-Forwarded-Host": "localhost"},
        {"X-Real-IP": "127.0.0.1"},
        {"Via": "1.1 proxy"},
        {"Host": "glossator.example"},
        {"Host": "localhost.example:80"},
        {"Host": "127.0.0.1.example"},
    ],
    ids=str,
)
def test_a_proxy_or_another_host_name_needs_a_token(server, problem, tokens, headers):
    refused = server.get("/v1/terms", headers=headers)
    assert "read token" in problem(refused, 401)
    assert "Basic" in refused.headers["WWW-Authenticate"]
    assert server.get("/health", headers=headers).ok
    assert server.get("/v1/terms", headers=headers | bearer(tokens.read)).ok


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:8000", "127.0.0.1", "[::1]:8000", "[::1]"])
def test_loopback_needs_none(server, host):
    assert server.get("/v1/terms", headers={"Host": host}).ok


def test_either_token_reads_and_nothing_else_does(server, tokens):
    assert server.get("/", headers=PROXIED, auth=("anyone", tokens.read)).ok
    assert server.get("/", headers=PROXIED | bearer(tokens.admin)).ok
    for wrong in ("Bearer", "Bearer x", f"Bearer {tokens.read}x", "Basic Og==", "Basic !", "Bearer é", "Digest a=b"):
        assert server.get("/", headers=PROXIED | {"Authorization": wrong}).status_code == 401


def test_sparqlwrapper_presents_the_token_as_a_password(server, tokens):
    sparql = wrapper.SPARQLWrapper(f"{server.url}/sparql", returnFormat=wrapper.JSON)
    sparql.setQuery("ASK {}")
    sparql.addCustomHttpHeader("Via", "1.1 proxy")
    with pytest.raises(wrapper.SPARQLExceptions.Unauthorized):
        sparql.query()
    sparql.setCredentials("me", tokens.read)
    assert sparql.queryAndConvert()["boolean"] is True


def test_every_route_that_is_not_public_refuses_another_machine(small_workspace):
    app = create_app(small_workspace)
    rules = [rule for rule in app.url_map.iter_rules() if level_of(app.view_functions[rule.endpoint]) != "public"]
    assert {"/", "/sparql", "/openapi.json", "/v1/enrich"} < {rule.rule for rule in rules}
    for rule in rules:
        for method in rule.methods:
            reply = app.test_client().open(rule.rule, method=method, environ_base={"REMOTE_ADDR": "192.0.2.1"})
            assert reply.status_code == 401, rule


def test_the_admin_token_is_never_waived(small_workspace, tokens):
    app = create_app(small_workspace)
    app.get("/manage", endpoint="manage")(admin(lambda: "done"))
    sent = [{}, bearer(tokens.read), bearer(tokens.admin)]
    assert [app.test_client().get("/manage", headers=each).status_code for each in sent] == [401, 401, 200]


def test_a_public_url_waives_nothing_and_its_path_is_in_every_link(small_workspace, tokens):
    client = create_app(small_workspace, public_url="https://lab.example/gloss/").test_client()
    assert client.get("/").status_code == 401
    for path in ("/terms", "/gloss/terms"):
        assert 'href="/gloss/terms/en/zorp"' in client.get(path, headers=bearer(tokens.read)).text


def test_only_allowed_origins_may_call(server, problem):
    allowed, other = {"Origin": "https://tool.example"}, {"Origin": "https://other.example"}
    preflight = server.options("/v1/enrich", headers=allowed | PROXIED)
    assert (preflight.status_code, preflight.headers["Access-Control-Allow-Origin"]) == (204, "https://tool.example")
    reply = server.post("/v1/enrich", json={"text": ""}, headers=allowed)
    assert (reply.status_code, reply.headers["Access-Control-Allow-Origin"]) == (200, "https://tool.example")
    assert "allowed_origins" in problem(server.post("/v1/enrich", json={"text": ""}, headers=other), 403)
    assert "Access-Control-Allow-Origin" not in server.get("/v1/terms", headers=other).headers


def test_a_failure_logs_no_post(small_workspace, caplog):
    app = create_app(small_workspace)
    words = "private words"
    app.get("/fail", endpoint="fail")(lambda: int(words))
    reply = app.test_client().get("/fail")
    assert (reply.status_code, reply.mimetype) == (500, "application/problem+json")
    assert "ValueError in fail" in caplog.text
    assert words not in caplog.text + reply.text


def test_tokens_are_private_lasting_and_renewable(run, monkeypatch):
    workspace = Workspace.locate()
    assert read_tokens(workspace).read == ""
    first = run("tokens", "read").stdout.strip()
    assert (workspace.root / "tokens.json").stat().st_mode & 0o777 == 0o600
    assert run("tokens").stdout.split() == ["read", first, "admin", read_tokens(workspace).admin]
    assert run("tokens", "read", "--renew").stdout.strip() == read_tokens(workspace).read != first
    monkeypatch.setenv("GLOSSATOR_READ_TOKEN", "from-the-environment")
    assert read_tokens(workspace).read == "from-the-environment"
    monkeypatch.setenv("GLOSSATOR_ADMIN_TOKEN", "admin")
    with pytest.raises(GlossatorError, match="at least 16"):
        read_tokens(workspace)
