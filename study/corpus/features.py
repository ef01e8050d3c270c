"""What the models see of each post. Everything here is counted post by post; nothing is learnt until a fold is."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
from scipy.sparse import csr_array, hstack
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.preprocessing import StandardScaler

from enrich.enricher import Enricher
from study.agreement.answers import Mask
from study.corpus.duplicates import wording, words_of
from study.corpus.emotions import emotion_scores
from study.corpus.linking import Cues, link
from study.corpus.markers import Markers, NoMarkersError
from study.corpus.rows import Record
from workspace.folder import Workspace

Matrix = Any  # scipy's sparse arrays have no type stubs


@dataclass(frozen=True)
class Block:
    """A column for each of `names`, which are empty for pieces of words since those are never listed."""

    kind: Literal["tfidf", "counts", "amounts"]
    values: Matrix
    names: Sequence[str] = ()

    def weighed(self, train: Mask) -> Matrix:
        """Every post's row, with the columns and weights that the training posts alone give."""
        if self.kind == "amounts":
            return csr_array(StandardScaler().fit(self.values[train]).transform(self.values))
        values = self.values[:, np.flatnonzero((self.values[train] > 0).sum(axis=0) >= 2)]
        if self.kind == "counts" or not values.shape[1]:
            return values.log1p()
        return csr_array(TfidfTransformer(sublinear_tf=True).fit(values[train]).transform(values))


Features = dict[str, list[Block]]


def weigh(blocks: Sequence[Block], train: Mask) -> Matrix:
    """The blocks side by side, scaled so that the training posts' rows have a mean squared length of 1."""
    values = hstack([*(block.weighed(train) for block in blocks), csr_array((len(train), 1))], format="csr")
    return values / (np.sqrt(values[train].power(2).sum() / train.sum()) or 1)


def text_features(records: Sequence[Record]) -> list[Block]:
    """Runs of 2 to 5 characters within words, and words alone and in pairs."""
    texts = [record.post.text for record in records]
    # What stands in fewer than two posts would be dropped from every fold, so `min_df` only saves memory.
    pieces = CountVectorizer(analyzer="char_wb", ngram_range=(2, 5), preprocessor=wording, min_df=2)
    words = CountVectorizer(tokenizer=words_of, token_pattern=None, lowercase=False, ngram_range=(1, 2), min_df=2)
    blocks = []
    for counter in (pieces, words):
        with suppress(ValueError):  # no two posts share anything
            counts = csr_array(counter.fit_transform(texts), dtype=float)
            blocks.append(Block("tfidf", counts, list(words.get_feature_names_out()) if counter is words else ()))
    return blocks


def graph_features(records: Sequence[Record], workspace: Workspace, langs: Sequence[str]) -> list[Block]:
    """The terms that a reader would see, the labels and target groups of the senses meant, and the markers."""
    cues = Cues()
    counts = [
        Counter(f"term: {mention.term}" for mention in mentions if mention.show != "hide")
        + Counter(f"sense: {cue}" for mention in mentions for cue in cues.of(mention) - {"plain"})
        for _, mentions in link(Enricher(workspace, lang=langs, all=True), records)
    ]
    with suppress(NoMarkersError):
        for own, (_, spans) in zip(counts, Markers(workspace, langs, pronouns=True).find(records), strict=True):
            own.update(f"marker: {span.marker}" for span in spans)
    return [Block("counts", *_matrix(counts))] if any(counts) else []


def emotion_features(
    records: Sequence[Record],
    workspace: Workspace,
    langs: Sequence[str],
    lexicons: Sequence[Path],
    columns: Sequence[str],
) -> list[Block]:
    amounts = [{column: record.amount(column) for column in columns} for record in records]
    for path in lexicons:
        for own, scores in zip(amounts, emotion_scores(records, path, workspace, langs), strict=True):
            own |= {f"{path.name}: {emotion}": score for emotion, score in scores.items()}
    values, names = _matrix(amounts)
    return [Block("amounts", values.toarray(), names)]


def _matrix(rows: Iterable[Mapping[str, float]]) -> tuple[Matrix, list[str]]:
    vectoriser = DictVectorizer()
    return csr_array(vectoriser.fit_transform(rows)), vectoriser.feature_names_
