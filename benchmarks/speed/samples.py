"""The small and the large input on which every command, route and Python entry point is timed."""

import random
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.speed.bench import SOURCES, Bench
from benchmarks.speed.corpora import invented_words, real_posts, write_lexicon, write_rows
from benchmarks.speed.processes import GLOSSATOR, measure

SMALL = 100
ANSWER_COLUMNS = {"answer": "hate", "phase": "phase", "group": "group"}
_EXCERPTS = {"gsso": "gsso/gsso-2.0.11.excerpt.owl", "wiktionary": "wiktionary/wiktextract-real-records.jsonl.gz"}


class Sample(NamedTuple):
    """A folder with a workspace that may be changed, and the files that `_make` names."""

    folder: Path
    posts: list[dict[str, str]]
    answers: list[dict[str, str]]

    @property
    def workspace(self) -> Path:
        return self.folder / "workspace"


def samples(bench: Bench) -> tuple[Sample, Sample]:
    small, large = _make(bench, "small", SMALL, _EXCERPTS), _make(bench, "large", bench.posts, SOURCES)
    measure([*GLOSSATOR, "kg", "build"], small.workspace)
    shutil.copytree(bench.workspace, large.workspace)
    return small, large


def describe(bench: Bench) -> str:
    return f"Small is {SMALL} posts on the starter; large is {bench.posts:,} with GSSO and Wiktionary."


def _make(bench: Bench, name: str, count: int, sources: dict[str, str]) -> Sample:
    (folder := bench.scratch / name).mkdir()
    chance = random.Random(0)
    posts = [
        {"id": post["id"], "text": post["text"], "label": "0" if post["origin"].startswith("tweeteval") else "1"}
        for post in chance.sample(real_posts(bench.data), count)
    ]
    few = posts[: max(count // 10, 50)]
    answers = list(_answers(few, chance))
    replies = ({**post, "id": f"{chance.choice(few)['id']}.{post['id']}"} for post in posts)
    people = ({"Participant id": f"p{place}", "group": ("target", "other")[place % 2]} for place in range(len(few)))
    for file, rows in {"posts": posts, "few": few, "answers": answers, "replies": replies, "people": people}.items():
        write_rows(folder / f"{file}.jsonl", rows)
    write_lexicon(folder / "terms.jsonl", invented_words(len(few)))
    for kind, path in {**sources, "translations": SOURCES["wiktionary"]}.items():
        (folder / kind).symlink_to(bench.data / path)
    return Sample(folder, posts, answers)


def _answers(posts: list[dict[str, str]], chance: random.Random) -> Iterator[dict[str, str]]:
    """Invented: five people a post, who agree more in the second phase."""
    for post in posts:
        for annotator in chance.sample(range(len(posts) // 5), 5):
            for phase, errors in (("1", 0.3), ("2", 0.2)):
                hateful = (post["label"] == "1") != (chance.random() < errors)
                yield {
                    "post": post["id"], "annotator": f"a{annotator}", "group": f"g{annotator % 2}", "phase": phase,
                    "hate": "yes" if hateful else "no", "target": "women" if hateful else "",
                    "words": max(post["text"].split(), key=len) if hateful else "",
                }  # fmt: skip
