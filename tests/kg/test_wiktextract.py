import gzip
import json

import pytest

from kg.sources.wiktionary.extract import read_extract, records
from workspace.errors import GlossatorError


def record(word, *senses, pos="noun", lang="en", **more):
    return {"word": word, "pos": pos, "lang_code": lang, "senses": list(senses), **more}


def sense(gloss, label="", **more):
    return {"glosses": [gloss], **({"raw_glosses": [f"({label}) {gloss}"]} if label else {}), **more}


def read(tmp_path, *lines, langs=("en",)):
    path = tmp_path / "extract.jsonl.gz"
    path.write_bytes(gzip.compress("".join(json.dumps(line) + "\n" for line in lines).encode()))
    senses = {}
    for entry in read_extract(path, langs):
        senses.setdefault(entry.term, []).extend(entry.senses)
    return senses


def test_a_word_enters_with_its_plain_senses_wherever_they_stand(tmp_path):
    senses = read(
        tmp_path,
        record("zorp", sense("To hum."), pos="verb"),
        record("lamp", sense("A light."), sense("A goal.", "football slang")),
        {"title": "Zorps", "redirect": "zorp"},
        record("glim", sense("A nosy person.", "slang")),
        record("glimmerd", sense("A fool.", "derogatory"), lang="nl"),
        record("Zorp", sense("A visitor.", "sometimes offensive, ethnic slur, dated")),
    )
    assert set(senses) == {"zorp", "Zorp", "glim"}
    slur = senses["Zorp"][0]
    assert (slur.labels, slur.qualifier, slur.frequency) == (("slur", "offensive", "dated"), "sometimes", "rare")
    assert slur.url == "https://en.wiktionary.org/wiki/Zorp"


def test_spellings_become_forms_or_borrow_the_meaning(tmp_path):
    forms = [{"form": "zorpen", "tags": ["plural"]}, {"form": "en-noun", "tags": ["inflection-template"]}]
    senses = read(
        tmp_path,
        record("zorp", sense("A hum."), sense("A visitor.", "derogatory"), forms=forms),
        record("zorpe", sense("Alternative form of zorp", alt_of=[{"word": "zorp"}])),
        record("xorp", sense("Alternative form of zorp.", "offensive", alt_of=[{"word": "zorp"}])),
    )
    assert [(form.text, form.kind) for form in senses["zorp"][1].forms] == [
        ("zorpen", "inflection"),
        ("zorpe", "variant"),
    ]
    assert senses["xorp"][0].definition == "Alternative form of zorp: A visitor."


def test_a_label_left_in_the_gloss_is_taken_out(tmp_path):
    [found] = read(tmp_path, record("zorp", sense("(Mars (north), derogatory) A visitor.")))["zorp"]
    assert (found.definition, found.labels) == ("A visitor.", ("derogatory",))


def test_a_damaged_line_is_named(tmp_path):
    with pytest.raises(GlossatorError, match="line 2"):
        read(tmp_path, record("zorp"), ["not", "a", "record"])


@pytest.mark.real
def test_untouched_records_decode(data):
    found = list(records(data / "wiktionary/wiktextract-real-records.jsonl.gz", ["en", "ko"]))
    bring = next(each for each in found if each.word == "bring")
    assert "brought" in [form.form for form in bring.forms] and bring.senses[0].examples
