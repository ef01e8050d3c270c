"""Gilda: `make_grounder` on the given terms, then `annotate` on each post. This version needs no NLTK data."""

import os

import shared

# Otherwise importing Gilda makes and reads folders in the user's home.
os.environ["PYSTOW_HOME"] = os.environ["ADEFT_HOME"] = str(shared.WORKSPACE / "gilda")

import gilda
from gilda.ner import annotate
from gilda.process import normalize

senses = shared.senses_by_form()
grounder = gilda.make_grounder(
    [
        gilda.Term(normal, form, "terms", form, found[0]["term"], "name", "terms")
        for form, found in senses.items()
        if (normal := normalize(form)).strip()
    ]
)
grounder.gilda_disambiguators = {}  # left at None, it downloads its biomedical models
for post in shared.posts():
    found = annotate(post["text"], grounder=grounder)
    shared.write(post, ((senses[each.matches[0].term.id], each.start, each.end) for each in found))
