import json
import shutil
from types import SimpleNamespace

import pytest

from enrich.enricher import Enricher
from glossator.cli import app
from kg.build import build
from kg.catalogue import add_source, remove_source
from workspace.folder import Workspace
from workspace.settings import Source

LEXICON = """term,definition,labels,forms
zorp,An invented insult for a visitor from space.,slur,zawrp
zorp,A round loaf of bread.,,
glim,An invented word for a fool.,derogatory,
glym,An invented word for a fool.,derogatory,glymm
blorf,An invented name for a neighbour.,derogatory,glim
"""
# Made-up records in wiktextract's shape: the word, its part of speech, then each gloss with its tags.
WORDS = [
    ("zorp", "noun", ("An insult for a visitor from space.", "slur")),
    ("table", "noun", ("A piece of furniture.",), ("A stubborn person.", "derogatory")),
    ("snarg", "noun", ("A person who talks in the cinema.", "derogatory"), ("A knot in a kite's string.",)),
    ("diego", "noun", ("An invented insult for a sailor.", "slur")),
    ("flurb", "noun", ("A small cloud.",)),
]
OBO = "http://purl.obolibrary.org/obo/"
# Made-up classes in GSSO's shape: the number, label, parent and definition.
CLASSES = [
    ("002840", "prejudice", "", "Judging before knowing."),
    ("900001", "lampism", "002840", "Dislike of those who carry lamps."),
    ("900002", "wick hatred", "900001", "Dislike of wicks."),
    ("900003", "moonism", "002840", ""),
    ("900004", "control", "", "Power over a thing."),
]


def write_words(path, words):
    with path.open("w") as file:
        for word, pos, *senses in words:
            senses = [{"glosses": [gloss], "tags": tags} for gloss, *tags in senses]
            print(json.dumps({"word": word, "pos": pos, "lang_code": "en", "senses": senses}), file=file)


def write_ontology(path):
    classes = "".join(
        f'<owl:Class rdf:about="{OBO}GSSO_{number}"><rdfs:label xml:lang="en">{label}</rdfs:label>'
        + f'<rdfs:subClassOf rdf:resource="{OBO}GSSO_{parent}"/>' * bool(parent)
        + f'<obo:IAO_0000115 xml:lang="en">{definition}</obo:IAO_0000115>' * bool(definition)
        + "</owl:Class>"
        for number, label, parent, definition in CLASSES
    )
    path.write_text(
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:owl="http://www.w3.org/2002/07/owl#" '
        f'xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#" xmlns:obo="{OBO}">'
        f'<owl:Ontology rdf:about="{OBO}gsso.owl"/>{classes}</rdf:RDF>'
    )


@pytest.fixture(scope="session")
def template(tmp_path_factory):
    folder = tmp_path_factory.mktemp("template")
    (folder / "lexicon.csv").write_text(LEXICON)
    write_words(folder / "words.jsonl", WORDS)
    write_ontology(folder / "gsso.owl")
    workspace = Workspace(folder / "workspace")
    remove_source(workspace, "starter")
    for kind, name in (("lexicon", "lexicon.csv"), ("wiktionary", "words.jsonl"), ("gsso", "gsso.owl")):
        add_source(workspace, Source("", kind, str(folder / name)), print)
    build(workspace, print)
    return folder


@pytest.fixture
def workspace(template, tmp_path):
    """A copy to change, which is also where commands look by default."""
    shutil.copytree(template, tmp_path, dirs_exist_ok=True)
    return Workspace(tmp_path / "workspace")


@pytest.fixture
def curate(capsys, monkeypatch):
    """Runs `glossator curate …` in this process, and gives what it printed as `.out` and `.err`."""
    monkeypatch.setenv("GLOSSATOR_AUTHOR", "curator-1")

    def command(*args):
        capsys.readouterr()
        app(["curate", *map(str, args)], standalone_mode=False)
        return SimpleNamespace(**capsys.readouterr()._asdict())

    return command


@pytest.fixture
def shown():
    """What a reader is shown in a text: each mention's words, with the definition that leads."""
    return lambda text, **options: {
        mention.text: mention.senses[0].definition for mention in Enricher(**options).enrich(text).mentions
    }


@pytest.fixture
def update_words(workspace):
    """Rebuilds after Wiktionary has changed: `update_words(snarg=[…senses])`, with no senses to delete a word."""

    def update(**changed):
        kept = [record for record in WORDS if record[0] not in changed]
        new = [(word, "noun", *senses) for word, senses in changed.items() if senses]
        write_words(workspace.root.parent / "words.jsonl", kept + new)
        build(workspace, print)

    return update


@pytest.fixture
def posts(tmp_path):
    """`posts(texts)` writes them as a file."""

    def write(texts):
        path = tmp_path / "posts.jsonl"
        path.write_text("".join(json.dumps({"id": f"p{n}", "text": text}) + "\n" for n, text in enumerate(texts, 1)))
        return path

    return write
