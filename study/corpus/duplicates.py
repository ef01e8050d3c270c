"""Copies of a post: exact ones while streaming, and near ones in a corpus that is held whole."""

import hashlib
import html
import re
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import pairwise
from typing import TYPE_CHECKING

from enrich.folding import fold
from enrich.words import TOKEN
from workspace.errors import GlossatorError

if TYPE_CHECKING:
    from study.agreement.answers import Ints

# Two posts are near copies if the pairs of neighbouring words that they share are this many, this share of the
# shorter post's, and this share of the longer one's. A retweet that was cut short keeps about half.
FEWEST_PAIRS, OF_SHORTER, OF_LONGER = 4, 0.7, 0.3

_WRAPPING = re.compile(r"^\W*(?:rt\s+@\w+:?\s*)+|https?://\S+|www\.\S+|(?<!\w)@\w+:?")
_PAIRS_AT_ONCE = 5_000


def wording(text: str) -> str:
    """What copies share: the text without letter case, spacing, links, handles or a retweet's opening."""
    text = fold(html.unescape(text))
    if "@" in text or "http" in text or "www." in text:
        text = _WRAPPING.sub(" ", text).strip() or text
    return " ".join(text.split())


def words_of(text: str) -> list[str]:
    return [word for word, _ in TOKEN.findall(wording(text)) if word]


def fingerprint(key: str) -> int:
    """64 bits, so that among a million posts the chance of any two colliding is 3 in 100 million."""
    return int.from_bytes(hashlib.blake2b(key.encode(errors="surrogatepass"), digest_size=8).digest(), signed=True)


def draw(key: str, seed: int) -> float:
    """A number from 0 to 1 that depends on nothing else, so copies get the same one wherever they stand."""
    return fingerprint(f"{seed} {key}") % 2**53 / 2**53


@contextmanager
def first_sightings() -> Iterator[Callable[[str], bool]]:
    """Yield a test of whether a key is new. Fingerprints spill to a temporary file, so the memory stays flat."""
    with closing(sqlite3.connect("")) as database:
        database.executescript(
            "PRAGMA journal_mode=OFF; PRAGMA temp_store=FILE; PRAGMA cache_size=-4096; "
            "CREATE TABLE seen (key INTEGER PRIMARY KEY)"
        )
        insert = database.cursor().execute
        try:
            yield lambda key: insert("INSERT OR IGNORE INTO seen VALUES (?)", (fingerprint(key),)).rowcount > 0
        except sqlite3.OperationalError as error:
            raise GlossatorError(
                f"Cannot keep track of duplicates ({error}): set TMPDIR to a folder with room."
            ) from error


def families(texts: Sequence[str]) -> "Ints":
    """A number for each post, which its copies and near copies share. The posts' order does not change it."""
    import numpy as np
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    keys = [" ".join(words_of(text)) or wording(text) for text in texts]
    distinct = {key: at for at, key in enumerate(sorted(set(keys)))}
    numbers: dict[tuple[str, str], int] = {}
    held = [{numbers.setdefault(pair, len(numbers)) for pair in pairwise(key.split())} for key in distinct]
    sizes = np.array([len(pairs) for pairs in held], np.intp)
    posts = np.repeat(np.arange(len(held)), sizes)
    pairs = np.fromiter((pair for own in held for pair in own), np.intp)
    holds = csr_array((np.ones(len(posts), np.int32), (posts, pairs)), shape=(len(held), len(numbers) + 1))

    # Comparing each post only with the next that holds the same pair keeps this linear, and still chains a family.
    order = np.lexsort((posts, pairs))
    posts, follows = posts[order], np.diff(pairs[order]) == 0
    one, other = np.divmod(np.unique(posts[:-1][follows] * len(held) + posts[1:][follows]), max(len(held), 1))
    shared = np.zeros(len(one))
    for at in range(0, len(one), _PAIRS_AT_ONCE):
        part = slice(at, at + _PAIRS_AT_ONCE)
        shared[part] = holds[one[part]].multiply(holds[other[part]]).sum(axis=1)
    shorter, longer = np.sort([sizes[one], sizes[other]], axis=0)
    near = (shared >= FEWEST_PAIRS) & (shared >= OF_SHORTER * shorter) & (shared >= OF_LONGER * longer)
    links = csr_array((np.ones(near.sum()), (one[near], other[near])), shape=(len(held), len(held)))
    found = connected_components(links, directed=False)[1]
    return np.array([found[distinct[key]] for key in keys], np.intp)
