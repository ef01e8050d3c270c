import json

import pytest
import requests

from kg.sources import read_source
from kg.sources.reading import Reading
from kg.sources.wiktionary import client
from kg.sources.wiktionary.api import lookup
from ontology.records import Form
from workspace.errors import GlossatorError
from workspace.folder import Workspace
from workspace.settings import Source


@pytest.fixture
def warnings():
    return []


@pytest.fixture
def reading(tmp_path, warnings):
    def make(url, refresh=False, **options):
        return Reading(
            Source("wiktionary", "wiktionary", url, **options), Workspace(tmp_path), warnings.append, refresh
        )

    return make


def senses(entries):
    found = {}
    for entry in entries:
        found.setdefault((entry.lang, entry.term), []).extend(entry.senses)
    return found


@pytest.mark.real
def test_the_default_categories_give_words_with_all_their_senses(mediawiki, reading, warnings):
    found = senses(read_source(reading(mediawiki.url, langs=("en", "nl"))))
    english = {term for lang, term in found if lang == "en"}
    assert english == {"zorp", "z0rp", "Glim", "glim", "lampcel", "moon-muncher"}
    loaf, visitor = found["en", "zorp"]
    assert (loaf.definition, loaf.labels, loaf.examples) == ("A round loaf of bread.", (), ("She baked a zorp.",))
    assert (visitor.definition, visitor.labels) == ("A visitor from space.", ("slur", "slang"))
    assert set(visitor.forms) == {Form("zorps", "inflection"), Form("zawrp", "variant")}
    assert [(sense.labels, sense.qualifier) for sense in found["en", "Glim"]] == [(("derogatory",), "sometimes")]
    assert [sense.definition for sense in found["en", "glim"]] == ["To shine faintly."]
    assert [(sense.definition, sense.forms) for sense in found["nl", "zorp"]] == [
        ("lazy neighbour", (Form("zorpen", "inflection"),))
    ]
    (warning,) = warnings
    assert "English religious slurs" in warning and "nl:Alt-right" in warning and "English ethnic slurs" not in warning


@pytest.mark.real
@pytest.mark.parametrize(
    "name",
    ["Category:English_internet_slang", "https://en.wiktionary.org/wiki/Category:English%20internet%20slang"],
)
def test_a_chosen_category_is_taken_whole(mediawiki, reading, warnings, name):
    found = senses(read_source(reading(mediawiki.url, categories=(name, "Nothing & more"))))
    assert set(found) == {("en", "brbl"), ("en", "lampcel")}
    assert warnings == ["wiktionary: these categories match nothing: Nothing & more."]


@pytest.mark.real
def test_categories_that_all_match_nothing_are_an_error_that_is_not_cached(mediawiki, reading):
    with pytest.raises(GlossatorError, match=r"No category .*Later"):
        read_source(reading(mediawiki.url, categories=("Later",)))
    mediawiki.load({"later": "==English==\n===Adverb===\n# Not now. [[Category:Later]]"})
    assert set(senses(read_source(reading(mediawiki.url, categories=("Later",))))) == {("en", "later")}
    with pytest.raises(GlossatorError, match="Bad title"):
        read_source(reading(mediawiki.url, categories=("a|b[",)))


@pytest.mark.real
def test_long_lists_long_titles_and_long_pages_arrive_whole(mediawiki, scripted, reading, monkeypatch):
    monkeypatch.setattr(client, "MEMBERS_AT_ONCE", 20)
    padding = f"<!-- {'x' * 6000} -->"
    titles = [f"{'λέξη ' * 6}{number}" for number in range(55)]
    mediawiki.load(dict.fromkeys(titles, f"==Greek==\n===Noun===\n# word {padding} [[Category:Many]]"))
    scripted.answer = lambda request: (200, {}, requests.post(mediawiki.url, request.params, timeout=60).content)
    found = senses(read_source(reading(f"{scripted.url}/api.php", langs=("el",), categories=("Many",))))
    assert set(found) == {("el", title) for title in titles}
    sent = [request.params for request in scripted.requests]
    assert {"cmcontinue", "rvcontinue"} <= {name for params in sent for name in params}
    assert max(params.get("titles", "").count("\x1f") for params in sent) == 50
    assert {params["maxlag"] for params in sent} == {"5"}


@pytest.mark.real
def test_lookup_ignores_categories_and_case_and_stores_nothing(mediawiki, reading, tmp_path):
    assert set(senses(lookup(reading(mediawiki.url), "BRBL"))) == {("en", "brbl")}
    assert set(senses(lookup(reading(mediawiki.url), "glim"))) == {("en", "glim"), ("en", "Glim")}
    for word in ("", "unheard of", "zorp|glim", "Talk:zorp", "<b>", "Special:Random", "#", "x" * 300):
        assert lookup(reading(mediawiki.url), word) == []
    assert not list(tmp_path.iterdir())


def wiki(gloss="A visitor.", count=60):
    """A stand-in for api.php with one category of `count` pages."""

    def answer(request):
        if "cmtitle" in request.params:
            query = {"categorymembers": [{"ns": 0, "title": f"{number:02}"} for number in range(count)]}
        else:
            revisions = [{"slots": {"main": {"content": f"==English==\n===Noun===\n# {gloss}"}}}]
            titles = request.params["titles"].split("\x1f")[1:]
            query = {"pages": [{"ns": 0, "title": title, "revisions": revisions} for title in titles]}
        return 200, {}, json.dumps({"query": query}).encode()

    return answer


def failing_at_the_second_batch(answer):
    return lambda request: (404, {}, b"") if "55" in request.params.get("titles", "") else answer(request)


@pytest.fixture
def definitions(scripted, reading):
    def read(refresh=False):
        scripted.requests.clear()
        entries = read_source(reading(f"{scripted.url}/api.php", refresh, categories=("Words",)))
        return [sense.definition for entry in entries for sense in entry.senses]

    return read


def test_a_run_resumes_and_a_rebuild_or_failed_refresh_uses_the_cache(scripted, definitions):
    scripted.answer = failing_at_the_second_batch(wiki("Old."))
    with pytest.raises(GlossatorError, match="404"):
        definitions()
    scripted.answer = wiki("Old.")
    assert (definitions(), len(scripted.requests)) == (["Old."] * 60, 1)

    scripted.answer = failing_at_the_second_batch(wiki("New."))
    with pytest.raises(GlossatorError, match="404"):
        definitions(refresh=True)
    assert (definitions(), len(scripted.requests)) == (["Old."] * 60, 0)

    scripted.answer = wiki("New.")
    assert (definitions(refresh=True), len(scripted.requests)) == (["New."] * 60, 1)
    assert (definitions(), len(scripted.requests)) == (["New."] * 60, 0)


def test_a_refresh_that_finds_no_words_keeps_the_cache(scripted, definitions):
    scripted.answer = wiki("Old.")
    definitions()
    scripted.answer = wiki("{{rfdef|en}}")
    assert (definitions(refresh=True), definitions()) == ([], ["Old."] * 60)


def test_a_damaged_cache_is_named(scripted, definitions, tmp_path):
    scripted.answer = wiki()
    definitions()
    next(tmp_path.rglob("*.sqlite")).write_bytes(b"damaged" * 100)
    with pytest.raises(GlossatorError, match=r"wiktionary\.sqlite.*delete it"):
        definitions()
    assert len(definitions(refresh=True)) == 60


def test_maxlag_and_retry_after_are_waited_out(scripted, definitions, waits):
    lagged = (200, {"Retry-After": "5"}, b'{"error": {"code": "maxlag", "info": "Waiting"}}')
    faults = [*[lagged] * 8, (429, {"Retry-After": "30"}, b""), (200, {"Content-Length": 99}, b'{"query"')]
    scripted.answer = lambda request: faults.pop(0) if faults else wiki()(request)
    assert len(definitions()) == 60
    assert waits == [5] * 8 + [30]


def test_requests_are_paced(scripted, definitions, waits, monkeypatch):
    monkeypatch.setattr(client, "REQUESTS_A_MINUTE", 2)
    scripted.answer = wiki()
    definitions()
    assert len(scripted.requests) == 3
    assert waits == [pytest.approx(60, abs=10)]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("<html>Sign in</html>", "api.php"),
        ('{"query": {"categorymem', "cannot be read"),
        ("{}", "no result"),
        ('{"error": {"code": "readapidenied", "info": "You need read permission."}}', "read permission"),
        ('{"query": {}, "continue": {"cmcontinue": "same"}}', "again and again"),
        ('{"query": {"categorymembers": [{"ns": 0, "title": "a"}], "pages": [{"ns": 0, "title": "a"}]}}', "left out"),
    ],
)
def test_a_wrong_or_partial_reply_is_an_error(scripted, definitions, waits, body, cause):
    scripted.answer = lambda request: (200, {}, body.encode())
    with pytest.raises(GlossatorError, match=cause):
        definitions()


def test_unreadable_markup_is_reported(scripted, definitions, warnings):
    scripted.answer = wiki("A {{unheard-of|kind}} visitor.", count=2)
    assert definitions() == ["A […] visitor."] * 2
    assert "2 places ({{unheard-of}})" in warnings[0]


@pytest.mark.real
def test_recorded_paging_is_followed(scripted, data):
    recorded = json.loads((data / "wiktionary/categorymembers-recorded-on-wikipedia.json").read_text(encoding="utf-8"))

    def place(params):
        return params.get("cmcontinue"), params.get("continue")

    replies = {place(exchange["params"]): exchange["response"] for exchange in recorded}
    scripted.answer = lambda request: (200, {}, json.dumps(replies[place(request.params)]).encode())
    with requests.Session() as session:
        category = client.Client(scripted.url, session).category("Disambiguation categories")
    members = [member for reply in replies.values() for member in reply["query"]["categorymembers"]]
    assert len(category.subcategories) == sum(member["ns"] == 14 for member in members) > 1000
