"""How often raters mark each word as their reason, smoothed through the word vectors for words they never saw."""

import numpy as np
from numpy.typing import NDArray

from enrich.stream import Stream
from training.corpora import Text
from training.rows import FIRST_WORD_ROW

# Log-odds over the average word. Below this a word is not hostile at all.
MILD = 0.3


def word_hostility(posts: list[Text], vectors: NDArray[np.float32], stream: Stream) -> NDArray[np.float16]:
    seen, marked = np.zeros(len(vectors)), np.zeros(len(vectors))
    for post in posts:
        if post.marked is not None:
            tokens = stream.read(post.text)
            for row, start in zip(tokens.rows.tolist(), tokens.starts.tolist(), strict=True):
                if row >= FIRST_WORD_ROW:
                    seen[row] += 1
                    marked[row] += start in post.marked
    usual = marked.sum() / seen.sum()
    counted = np.log((marked + 2 * usual) / (seen - marked + 2 * (1 - usual))) - np.log(usual / (1 - usual))
    inputs = np.column_stack([vectors, np.ones(len(vectors))])
    weighted = inputs.T * np.sqrt(np.minimum(seen, 30))
    fitted = inputs @ np.linalg.solve(weighted @ inputs + 3 * np.eye(len(weighted)), weighted @ counted)
    trust = seen / (seen + 15)
    hostility = np.maximum(trust * counted + (1 - trust) * fitted - MILD, 0)
    hostility[:FIRST_WORD_ROW] = 0
    return hostility.astype(np.float16)
