"""spaCy's EntityRuler: phrase patterns on LOWER, in a pipeline with nothing else, fed through `nlp.pipe`."""

import shared
import spacy


def key(text: str) -> str:
    """The ruler matches tokens, however they are spaced."""
    return "".join(text.lower().split())


forms = shared.senses_by_form()
senses = {key(form): found for form, found in forms.items()}
nlp = spacy.blank("en")
ruler = nlp.add_pipe("entity_ruler", config={"phrase_matcher_attr": "LOWER"})
# One label and no ids, because the ruler walks all its labels and ids for each post.
ruler.add_patterns([{"label": "TERM", "pattern": form} for form in forms])
for doc, post in nlp.pipe(((post["text"], post) for post in shared.posts()), as_tuples=True):
    shared.write(post, ((senses[key(span.text)], span.start_char, span.end_char) for span in doc.ents))
