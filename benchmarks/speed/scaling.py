"""How time and memory grow with the posts, the workers, the lexicon and the vocabulary."""

import filecmp
import gzip
import itertools
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.speed.bench import Bench
from benchmarks.speed.corpora import POSTS, invented_words, junk_words, real_posts, write_lexicon, write_texts
from benchmarks.speed.processes import COST, GLOSSATOR, Cost, measure, median
from benchmarks.speed.tables import table

Rows = Iterator[Sequence[object]]

GROWTH = "Processor time ÷ the row above"


def run(bench: Bench) -> None:
    if bench.wants("posts"):
        caption = f"`enrich` on more posts; the median of {bench.runs} runs. The million is the 100,000 ten times over."
        table(caption, ("Posts", *COST, GROWTH), _posts(bench))
    if bench.wants("lexicons"):
        caption = "A lexicon of invented terms alone; one run. `enrich` has 10,000 real posts, with a term put in each."
        table(caption, ("Entries", *COST, GROWTH), _lexicons(bench))
    if bench.wants("junk"):
        table("`enrich` on distinct junk words, 20 a post; one run.", ("Words", *COST), _junk(bench))


def _posts(bench: Bench) -> Rows:
    lines = gzip.decompress((bench.data / POSTS).read_bytes()).splitlines(keepends=True)
    posts, alone, shared = (bench.scratch / f"{name}.jsonl" for name in ("posts", "alone", "shared"))

    def enrich(workers: int, output: Path) -> Cost:
        return measure([*GLOSSATOR, "enrich", posts, "--workers", str(workers)], bench.workspace, output)

    last = None
    for count in (10_000, 100_000, 1_000_000):
        with posts.open("wb") as out:
            out.writelines(itertools.islice(itertools.cycle(lines[:: max(1, len(lines) // count)]), count))
        ones, twos = [], []
        for _ in range(bench.runs):
            ones.append(enrich(1, alone))
            if count == 1_000_000:
                twos.append(enrich(2, shared))
        cost = median(ones)
        yield count, *cost.cells(), _growth(cost, last)
        last = cost
    two = median(twos)
    if not filecmp.cmp(alone, shared, shallow=False):
        raise SystemExit("Two workers wrote something other than one did.")
    title = f"{count:,}, `--workers 2`: the same output, {cost.clock / two.clock:.2f} times as fast"
    yield title, *two.cells(), _growth(two, cost)


def _lexicons(bench: Bench) -> Rows:
    texts = [post["text"] for post in real_posts(bench.data)[::10]]
    costs: dict[str, dict[int, Cost]] = {"kg build": {}, "enrich": {}}
    for count in (1_000, 10_000, 100_000):
        home, terms = bench.scratch / f"lexicon-{count}", invented_words(count)
        measure([*GLOSSATOR, "kg", "remove", "starter"], home)
        measure([*GLOSSATOR, "kg", "add", "lexicon", write_lexicon(home / "terms.jsonl", terms)], home)
        costs["kg build"][count] = measure([*GLOSSATOR, "kg", "build"], home)
        chance = random.Random(0)
        posts = write_texts(home / "posts.jsonl", (f"{text} {chance.choice(terms)}" for text in texts))
        costs["enrich"][count] = measure([*GLOSSATOR, "enrich", posts], home)
    for command, by_size in costs.items():
        for (count, cost), last in zip(by_size.items(), [None, *by_size.values()], strict=False):
            yield f"{count:,}, `{command}`", *cost.cells(), _growth(cost, last)


def _junk(bench: Bench) -> Rows:
    for count in (100_000, 500_000, 1_000_000):
        words = junk_words(count)
        posts = write_texts(bench.scratch / "junk.jsonl", (" ".join(words[at : at + 20]) for at in range(0, count, 20)))
        yield count, *measure([*GLOSSATOR, "enrich", posts], bench.workspace).cells()


def _growth(cost: Cost, last: Cost | None) -> str:
    return f"{cost.processor / last.processor:.1f}" if last else ""
