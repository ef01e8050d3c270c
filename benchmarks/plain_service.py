"""The peer for the speed benchmark: the plain matcher's method, on the senses that it stored, behind Flask."""

import json
import os
from collections import defaultdict
from pathlib import Path

import spacy
from flask import Flask, request
from spacy.matcher import PhraseMatcher

app = Flask(__name__)
app.json.sort_keys = False
nlp = spacy.blank("en")
matcher = PhraseMatcher(nlp.vocab, attr="LOWER")
senses = defaultdict(list)

stored = json.loads(Path(os.environ["GLOSSATOR_WORKSPACE"], "senses.json").read_text())
for term, forms, definition, labels in sorted(stored, key=lambda row: (not row[3], not row[2])):
    for form in set(map(str.lower, forms)):
        senses[form].append({"term": term, "definition": definition, "labels": labels})
for form in senses:
    matcher.add(form, [nlp.make_doc(form)])


def mention(span):
    found = senses[span.label_]
    return {
        "start": span.start_char,
        "end": span.end_char,
        "text": span.text,
        "term": found[0]["term"],
        "senses": found,
    }


def result(doc, id, text):
    spans = spacy.util.filter_spans(matcher(doc, as_spans=True))
    return {"id": id, "text": text, "mentions": [mention(span) for span in spans]}


@app.post("/v1/enrich")
def enrich():
    sent = request.get_json()
    if "text" in sent:
        return result(nlp(sent["text"]), "1", sent["text"])
    docs = nlp.pipe(((post["text"], post) for post in sent["posts"]), as_tuples=True)
    return {"posts": [result(doc, post["id"], post["text"]) for doc, post in docs]}
