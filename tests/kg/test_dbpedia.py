import json

import pytest

from kg.sources import dbpedia, read_source
from kg.sources.encyclopedia import redirect_forms, shorten, subject_of, usage
from kg.sources.endpoint import Endpoint
from kg.sources.reading import Reading
from ontology.records import Concept, Entry, Form
from workspace.errors import GlossatorError
from workspace.folder import Workspace
from workspace.settings import Source

DBR = dbpedia.RESOURCE
SUBJECT = "<http://purl.org/dc/terms/subject>"


@pytest.fixture
def warnings():
    return []


@pytest.fixture
def reading(tmp_path, warnings):
    def make(url, **options):
        return Reading(Source("dbpedia", "dbpedia", url, **options), Workspace(tmp_path), warnings.append)

    return make


def senses(records):
    return {record.term: record.senses[0] for record in records if isinstance(record, Entry)}


@pytest.mark.real
def test_the_default_categories(virtuoso, reading, warnings):
    records = list(read_source(reading(virtuoso.url)))
    found = senses(records)
    assert {term: (sense.kind, sense.labels) for term, sense in found.items()} == {
        "zorp": ("concept", ("slur",)),
        "Mondkälbchen": ("concept", ("slur",)),
        "Glim folk": ("concept", ("slang",)),
        "lamp pill": ("concept", ()),
        "Dark Lamps": ("title", ()),
        "Lamp League": ("general", ()),
    }
    zorp = found["zorp"]
    assert zorp.definition.startswith("Zorp is an ethnic slur for") and zorp.definition.endswith("went wrong.")
    assert zorp.forms == (Form("Space travel etiquette", "related"), Form("Zorps", "variant"))
    assert zorp.concept == zorp.url == f"{DBR}Zorp_(slur)"
    broader = {record.iri: record.broader for record in records if isinstance(record, Concept)}
    assert broader[f"{DBR}Mondkälbchen"] == (f"{DBR}Category:Anti-lunar_slurs",)
    assert broader[f"{DBR}Category:Anti-lunar_slurs"] == (f"{DBR}Category:Ethnic_and_religious_slurs",)
    assert {sense.concept for sense in found.values()} | {iri for above in broader.values() for iri in above} == {
        *broader
    }
    unmatched, bare = warnings
    assert "Homophobic slurs" in unmatched and "LGBTQ slang" not in unmatched and "Blank_page" in bare


@pytest.mark.real
def test_another_languages_word_takes_no_english_label_or_redirect(virtuoso, reading):
    ((term, sense),) = senses(read_source(reading(virtuoso.url, langs=("nl",)))).items()
    assert (term, sense.labels, sense.forms) == ("Ruimtegast", (), ())


@pytest.mark.real
def test_real_triples(virtuoso, data, reading):
    for name in ("resources.nt", "redirects.nt"):
        virtuoso.load((data / "dbpedia" / name).read_text(encoding="utf-8"))
    found = list(read_source(reading(virtuoso.url, categories=("Capitals in Europe", "American_indie_rock_groups"))))
    assert {term: sense.kind for term, sense in senses(found).items()} == {"Berlin": "general", "Beirut": "general"}
    assert senses(found)["Berlin"].definition.startswith("Berlin is the capital city of Germany")


@pytest.mark.real
def test_a_categorys_name_stays_text(virtuoso, reading):
    name = 'Odd> } "names" \\u003E #1 & 50%?'
    iri = f"{DBR}Category:Odd%3E_%7D_%22names%22_%5Cu003E_%231_&_50%25%3F"
    long = "Odd is a word. " + "It goes on and on. " * 1000
    virtuoso.load(f'<{DBR}Odd> {SUBJECT} <{iri}> ; <http://dbpedia.org/ontology/abstract> "{long}"@en .')
    assert set(senses(read_source(reading(virtuoso.url, categories=(name,))))) == {"Odd"}
    with pytest.raises(GlossatorError, match="No category"):
        list(read_source(reading(virtuoso.url, categories=("x> } UNION { ?page ?p ?o } #",))))


@pytest.mark.real
def test_a_malformed_iri_is_reported_and_the_rest_is_read(virtuoso, reading, warnings):
    described = f'{SUBJECT} <{DBR}Category:Mixed> ; <http://dbpedia.org/ontology/abstract> "A thing."@en .'
    virtuoso.load(f"<{DBR}Sound> {described}\n<{DBR}100%_odd> {described}")
    assert set(senses(read_source(reading(virtuoso.url, categories=("Mixed",))))) == {"Sound"}
    assert "100%_odd" in warnings[0]


@pytest.mark.real
def test_paging_passes_the_row_cap(virtuoso):
    virtuoso.load("".join(f"<urn:page:{number}> {SUBJECT} <urn:big> .\n" for number in range(20_500)))
    rows = Endpoint(virtuoso.url, "test").select("?page", f"?page {SUBJECT} <urn:big>")
    assert sorted(page.value for (page,) in rows) == sorted(f"urn:page:{number}" for number in range(20_500))


@pytest.mark.real
def test_a_rebuild_needs_no_network(virtuoso, reading, monkeypatch):
    first = list(read_source(reading(virtuoso.url)))
    monkeypatch.delattr(Endpoint, "select")
    assert list(read_source(reading(virtuoso.url))) == first


@pytest.mark.real
def test_lookup(virtuoso, reading, tmp_path):
    for word in ("zorp", "ZORPS"):
        assert senses(dbpedia.lookup(reading(virtuoso.url), word))["zorp"].labels == ("slur",)
    assert senses(dbpedia.lookup(reading(virtuoso.url), "lamp scribe"))["Lamp Scribe"].kind == "general"
    for word in ("", "unheard of", "> } #", "List of space slurs"):
        assert dbpedia.lookup(reading(virtuoso.url), word) == []
    assert not list(tmp_path.iterdir())


def rows(*values):
    return json.dumps({"results": {"bindings": [{"n": {"type": "literal", "value": one}} for one in values]}}).encode()


def select(scripted):
    return [value.value for (value,) in Endpoint(scripted.url, "test").select("?n", "?n ?p ?o")]


def recorded(data, name):
    text = (data / "dbpedia/virtuoso-replies" / name).read_text(encoding="utf-8")
    head, _, body = text.partition("\n\n")
    _, status, *lines = head.splitlines()
    headers = dict(line.split(": ", 1) for line in lines if line.startswith("X-"))
    return int(status.split()[1]), headers, body.encode()


@pytest.mark.real
@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("anytime.txt", "only part of the answer"),
        ("rowcap.txt", "cannot be read"),  # the recording stops in mid-row
        ("sorted-offset.txt", "500"),
        ("syntax.txt", "400"),
    ],
)
def test_recorded_partial_and_failed_replies_are_errors(scripted, data, waits, name, cause):
    scripted.answer = lambda request: recorded(data, name)
    with pytest.raises(GlossatorError, match=cause):
        select(scripted)


def test_partial_replies_are_asked_for_again(scripted, waits):
    replies = [
        (200, {"X-SQL-State": "S1TAT"}, rows("a")),
        (206, {}, rows("a")),
        (200, {"Content-Length": 999}, rows("a")),
        (429, {"Retry-After": "9"}, b""),
        (200, {}, rows("a", "b")),
    ]
    scripted.answer = lambda request: replies.pop(0)
    assert (select(scripted), waits[-1]) == (["a", "b"], 9)


def test_a_lower_row_cap_is_paged_past(scripted):
    def answer(request):
        page = "abcde"[int(request.params["query"].split()[-1]) :][:2]
        return 200, {"X-SPARQL-MaxRows": 2 if len(page) == 2 else None}, rows(*page)

    scripted.answer = answer
    assert select(scripted) == list("abcde")


@pytest.mark.parametrize(
    ("reply", "cause"),
    [((200, {"X-SPARQL-MaxRows": 1}, rows("a")), "rows twice"), ((200, {}, b"<html>"), "SPARQL endpoint")],
)
def test_a_server_that_cannot_be_trusted_is_an_error(scripted, reply, cause):
    scripted.answer = lambda request: reply
    with pytest.raises(GlossatorError, match=cause):
        select(scripted)


@pytest.mark.parametrize(
    ("description", "short"),
    [
        ("Zorp (from Lunar (old): zo) is a word.[1] It is rude.", "Zorp is a word. It is rude."),
        ("Zorp is J. Doe's word, e.g. In the U.S. South.", "Zorp is J. Doe's word, e.g. In the U.S. South."),
        ("Zorp is a word. It was cut off in mid", "Zorp is a word."),
        (f"Zorp is {'very ' * 30}rude. It is old.", f"Zorp is {'very ' * 30}rude."),
        ("word " * 100, "word " * 69 + "word…"),
    ],
)
def test_descriptions_are_short(description, short):
    assert shorten(description) == short


@pytest.mark.parametrize(
    ("title", "description", "types", "subject"),
    [
        ("Zorp", "Zorp is a pejorative term for a book lover.", ["Person"], "word"),
        ("Zorp", "The term zorp refers to a visitor.", [], "word"),
        ("Zorp (film)", "Zorp tells of a slur.", [], "title"),
        ("Zorp", "Zorp is a word game.", [], "title"),
        ("Zorp", "2019 song by a band", [], "title"),
        ("Zorp", "Zorp is a far-right organization that uses slurs.", [], "general"),
        ("Zorp", "Zorp (born 1990) is a lamplighter.", [], "general"),
        ("Zorp", "Zorp is the pen name of a writer.", ["Person"], "general"),
        ("Zorp", "Zorp is a belief about lamps.", [], "concept"),
    ],
)
def test_what_an_article_is_about(title, description, types, subject):
    assert subject_of(title, description, types) == subject


@pytest.mark.parametrize(
    ("description", "category", "expected"),
    [
        ("Zorp is a derogatory term.", "Pejorative terms for people", (("derogatory",), "")),
        ("Zorp is a term, often used as an insult.", "Space slurs", (("slur",), "often")),
        ("Zorp is a name for visitors.", "Space slurs", ((), "")),
        (
            f"Zorp is a name for {'tall ' * 20}visitors. Some find it offensive.",
            "Space slurs",
            (("slur",), "sometimes"),
        ),
        ("Zorp is a derogatory term.", "Manosphere", ((), "")),
    ],
)
def test_a_loaded_label_needs_the_category_and_the_text(description, category, expected):
    assert usage("Zorp", description, [category]) == expected


def test_only_close_redirects_are_spellings():
    redirects = ["Glim-folk", "Glimm folk", "GLIM FOLK", "Glim Folk", "Slim folk", "Glim fork (slang)", "List of glims"]
    assert {form.text: form.kind for form in redirect_forms("Glim folk", redirects)} == {
        "Glim-folk": "variant",
        "Glimm folk": "variant",
        "Slim folk": "related",
        "Glim fork": "related",
    }
