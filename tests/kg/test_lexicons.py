import pytest

from kg.build import build
from kg.catalogue import add_source
from kg.snapshot import open_snapshot
from kg.sources import read_source, starter
from kg.sources.reading import Reading
from ontology.identifiers import entry_id
from ontology.records import Entry, Form
from ontology.targets import named_in, targets
from workspace.errors import GlossatorError
from workspace.folder import Workspace
from workspace.settings import Source

SKOS = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
<urn:x:zorp> a skos:Concept ; skos:prefLabel "zorp"@en, "zorpje"@nl ; skos:altLabel "glim"@en ;
  skos:definition "Invented."@en ; skos:broader <urn:x:top> ."""


def read(path, content=None, **options):
    if content is not None:
        path.write_text(content, encoding="utf-8")
    reading = Reading(Source("mine", "lexicon", str(path), **options), Workspace(path.parent), print)
    return [record for record in read_source(reading) if isinstance(record, Entry)]


def test_a_table_as_people_write_it(tmp_path):
    [entry] = read(
        tmp_path / "a.csv",
        "Our terms\n\nTerm;Meaning;Labels;Targets;Forms;Language\n"
        ' zorp ;Invented.;"Sometimes pejorative; Ethnic slur";"Migrants and refugees; Moon people";'
        '"zorpe; xorp";EN-GB\n',
    )
    [sense] = entry.senses
    assert (entry.term, entry.lang, sense.labels, sense.qualifier) == (
        "zorp",
        "en",
        ("slur", "derogatory"),
        "sometimes",
    )
    assert (sense.targets, sense.forms) == (("migrants", "moon-people"), (Form("zorpe"), Form("xorp")))


def test_a_word_list_takes_its_language_and_label_from_options(tmp_path):
    entries = read(tmp_path / "a.txt", "zorp\n\nglim folk\n", langs=("nl",), labels=("coded",))
    assert [(each.term, each.lang, each.senses[0].labels) for each in entries] == [
        ("zorp", "nl", ("coded",)),
        ("glim folk", "nl", ("coded",)),
    ]


def test_the_apostrophe_that_guards_an_exported_cell_is_not_part_of_the_term(tmp_path):
    assert [entry.term for entry in read(tmp_path / "a.csv", "term,labels\n'-zorp,\n'tis,\n")] == ["-zorp", "'tis"]


def test_every_bad_row_is_named_at_once(tmp_path):
    with pytest.raises(GlossatorError, match=r"row 2: 'rude' is not a label.*row 4: it has no term.*row 5: .*language"):
        read(tmp_path / "a.csv", "term,labels,lang\nzorp,rude,\nglim,,\n,slur,\nzorp,,English\n")


def test_skos(tmp_path):
    english, dutch = read(tmp_path / "a.ttl", SKOS)
    assert (english.term, english.senses[0].definition, english.senses[0].url) == ("zorp", "Invented.", "urn:x:zorp")
    assert (english.senses[0].forms, dutch.term, dutch.lang) == ((Form("glim", "synonym"),), "zorpje", "nl")


def test_a_linked_json_ld_context_is_not_fetched(tmp_path, free_port):
    with pytest.raises(GlossatorError, match="not fetched"):
        read(tmp_path / "a.jsonld", f'{{"@context": "http://127.0.0.1:{free_port()}/c", "@id": "urn:x:a"}}')


@pytest.mark.real
@pytest.mark.parametrize(
    ("name", "columns", "count"),
    [
        ("davidson-ngrams.csv", {}, 178),
        ("dogwhistles.tsv", {"term": "dogwhistle", "definition": "Covert (in-group) meaning"}, 340),
        ("homosaurus-v2.jsonld.gz", {}, 1647),
        ("hurtlex_EN.tsv", {}, 8228),
        ("hurtlex_NL.tsv", {}, 6194),
        ("sinhala-keywords.txt", {}, 999),
    ],
)
def test_public_lexicons_load_whole(data, name, columns, count):
    assert len(read(data / "lexicons" / name, columns=columns)) == count


def test_sources_join_into_one_entry_and_the_same_meaning_is_linked(tmp_path):
    workspace = Workspace(tmp_path / "w")
    (tmp_path / "a.csv").write_text(
        "term,definition,labels\nKebab,A Muslim.,slur\nkebab,A Muslim's lunch order.,slur\n"
    )
    add_source(workspace, Source("", "lexicon", str(tmp_path / "a.csv"), license="MIT"), print)
    build(workspace, print)
    mine, other, food, slur = open_snapshot(workspace).entries[entry_id("en", "KebaB")].senses
    assert (mine.source, mine.license, mine.targets) == ("a", "MIT", ("muslims",))
    assert (other.same_as, food.same_as, slur.same_as) == ("", "", mine.id)


@pytest.mark.parametrize(
    ("definition", "groups"),
    [
        ("A homosexual man.", ("gay-men",)),
        ("A black woman.", ("black-people",)),
        ("A non-Muslim.", ()),
        ("A word used by Christians for a Jew.", ("jews",)),
        ("A black hat.", ()),
    ],
)
def test_targets_are_inferred_only_where_a_definition_names_them(definition, groups):
    assert named_in(definition) == groups


def test_the_starter_is_sound():
    entries = list(starter.entries())
    by_term = {}
    for entry in entries:
        by_term.setdefault(entry.term, []).append(entry.senses[0])
    assert len(by_term) >= 1000
    for term, senses in by_term.items():
        assert all(sense.definition and sense.pos and not sense.url for sense in senses), term
        assert all(target in targets() for sense in senses for target in sense.targets), term
        assert sum(sense.frequency == "main" for sense in senses) <= 1, term
        assert len(senses) == 1 or all(sense.frequency for sense in senses), term
