"""The spaCy component: `nlp.add_pipe("glossator")`."""

from collections.abc import Iterable, Iterator
from itertools import tee

from spacy.language import Language
from spacy.tokens import Doc, Span

from ontology.posts import Post
from workspace.errors import GlossatorError

NAME = "glossator"


class Component:
    """Sets `doc._.glossator` to the post, as a dict, and `doc.spans["glossator"]` to its mentions.

    A span covers whole spaCy tokens; `span._.glossator` is its mention, with the exact offsets.
    """

    def __init__(self, workspace: str | None, lang: str, all: bool) -> None:
        # spaCy imports this module for every pipeline, so the linker waits until it is asked for.
        from enrich.enricher import Enricher

        self.enricher = Enricher(workspace, lang=lang, all=all)
        Doc.set_extension(NAME, default=None, force=True)
        Span.set_extension(NAME, default=None, force=True)

    def __call__(self, doc: Doc) -> Doc:
        return _annotate(doc, self.enricher.enrich(doc.text))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        docs, again = tee(docs)
        return map(_annotate, docs, self.enricher.enrich_many(doc.text for doc in again))


@Language.factory(NAME, default_config={"workspace": None, "lang": None, "all": False})
def make_component(nlp: Language, name: str, workspace: str | None, lang: str | None, all: bool) -> Component:
    return Component(workspace, lang or (nlp.lang if nlp.lang not in (None, "xx") else None) or "en", all)


def _annotate(doc: Doc, post: Post) -> Doc:
    if post.error:
        raise GlossatorError(f"Cannot enrich: {post.error}.")
    doc._.set(NAME, post.to_dict())
    spans = []
    for mention in doc._.get(NAME)["mentions"]:
        start, end = mention["start"], mention["end"]
        if span := doc.char_span(start, end, label=mention["term"], kb_id=mention["entry"], alignment_mode="expand"):
            span._.set(NAME, mention)
            spans.append(span)
    doc.spans[NAME] = spans
    return doc
