"""python -m training DATA WORKSPACE

DATA is the folder of public data sets; WORKSPACE is built from the starter and its GSSO and Wiktionary files.
"""

import random
import sys
import zlib
from pathlib import Path

import numpy as np
import torch

from enrich.context import MODEL_FILE, UNKNOWN, ContextModel, Weights
from enrich.index import Index
from enrich.ranking import Ranker
from enrich.stream import Stream
from kg.snapshot import open_snapshot
from training import corpora
from training.hostility import word_hostility
from training.mix import balanced_accuracy, by_kind, evidence, fit_mix
from training.rows import FIRST_WORD_ROW, assign_rows
from training.slots import Slot, slots
from training.topics import topic_vectors
from training.uses import train_uses
from training.vectors import common_words, encode
from training.word_classes import word_classes
from workspace.folder import Workspace


def main(data: Path, workspace: Path) -> None:
    random.seed(0)
    torch.manual_seed(0)
    torch.set_num_threads(1)
    index = Index(open_snapshot(Workspace(workspace)), ["en"])
    words = common_words()
    vectors = encode(words, workspace / "word-vectors.npy")
    rows = assign_rows(words, vectors, index)
    vectors = np.vstack([np.zeros((FIRST_WORD_ROW, vectors.shape[1]), np.float32), vectors])
    zipfs = np.array([0] * FIRST_WORD_ROW + [index.familiarity.zipf(word) for word in words], np.float32)
    row = Ranker(index, ContextModel(rows, Weights(*[np.zeros(0)] * len(Weights._fields)))).row

    people = FIRST_WORD_ROW + words.index("people")

    posts, dictionary = list(corpora.posts(data)), corpora.dictionary(data)
    topics = topic_vectors(vectors, zipfs, rows, dictionary)

    classes = word_classes(dictionary)
    letters = "--PP" + "".join(classes.get(word, "-") for word in words)

    senses = (sense for record in dictionary for sense in record.senses if "obsolete" not in sense.tags)
    examples = [corpora.Text(example.text, "wiktionary") for sense in senses for example in sense.examples]
    gaps = slots(posts + examples, classes, index, row)
    seen, for_mix, for_test = ([slot for slot in gaps if _fold(slot) in folds] for folds in (range(6), (6, 7), (8, 9)))
    arrays = {
        "hostility": word_hostility(posts, vectors, Stream(index, row)),
        "topics": topics,
        "classes": np.frombuffer(letters.encode(), np.uint8),
        **train_uses(vectors, people, seen),
    }

    model = ContextModel(rows, Weights(**arrays, mix=np.zeros((2, 4))))
    ranker = Ranker(index, model)
    readings = (index.reading(keys, keys[0]) for keys in index.patterns.ways if len(keys) == 1)
    ambiguous = [reading for reading in readings if reading and 0.004 < reading.loaded_share < 0.9]
    mix = fit_mix(*evidence(for_mix, model, ranker, ambiguous))
    features, truths = evidence(for_test, model, ranker, ambiguous)
    print(f"{len(gaps):,} gaps; weights of the evidence: {mix.round(2)}")
    print(f"balanced accuracy on {len(truths):,} gaps of unseen words: {balanced_accuracy(features, truths, mix):.3f}")

    known = {word: number for word, number in rows.items() if number != UNKNOWN}
    listed = np.frombuffer("\n".join(known).encode(), np.uint8)
    arrays |= train_uses(vectors, people, gaps)  # the shipped network learns from every word
    np.savez_compressed(
        MODEL_FILE, words=listed, rows=np.array(list(known.values()), np.int32), mix=by_kind(mix), **arrays
    )


def _fold(slot: Slot) -> int:
    """A word and its plural fall in the same fold."""
    return zlib.crc32(slot.word[:4].encode()) % 10


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
