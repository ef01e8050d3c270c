"""`glossator enrich` beside other linkers, as whole processes."""

from pathlib import Path
from typing import NamedTuple

import msgspec

from benchmarks.speed.bench import PEER_PROGRAMS, PLAIN, Bench
from benchmarks.speed.corpora import ONE_POST, POSTS, other_texts, real_posts, write_texts
from benchmarks.speed.processes import COST, GLOSSATOR, Command, Cost, measure, median
from benchmarks.speed.tables import table


class Program(NamedTuple):
    """A slow program gets every `step`th post. Most sit out two rounds in three on a corpus, to keep this short."""

    name: str
    command: Command
    workspace: Path
    step: int = 1
    every_round: bool = False


class Result(msgspec.Struct):
    mentions: list[msgspec.Raw]


def run(bench: Bench) -> None:
    programs = _programs(bench)
    one = write_texts(bench.scratch / "one.jsonl", [ONE_POST])
    measure([*programs[0].command, one], bench.workspace)  # in case Python has to compile a change first
    starts = _compare(bench, "One post, from a cold start", programs, [ONE_POST], one, {})
    texts = [post["text"] for post in real_posts(bench.data)]
    _compare(bench, f"The {len(texts):,} posts", programs, texts, bench.data / POSTS, starts)
    texts = other_texts(bench.data)
    other = write_texts(bench.scratch / "other.jsonl", texts)
    _compare(bench, f"{len(texts):,} posts of other corpora", programs, texts, other, starts)


def _programs(bench: Bench) -> list[Program]:
    programs = [Program("Glossator", [*GLOSSATOR, "enrich"], bench.workspace, every_round=True)]
    if bench.wants(name := "Plain matcher, its own terms"):
        programs.append(Program(name, [*PLAIN, "enrich"], bench.plain_workspace, every_round=True))
    if bench.wants(name := "Plain matcher"):
        programs.append(Program(name, [*PLAIN, "enrich"], bench.our_terms))
    extra = {"spaCy EntityRuler": ("with_ruler", 1), "Gilda": ("with_gilda", 10), "FlashText": ("with_flashtext", 1)}
    for name, (script, step) in extra.items():
        if bench.wants(name):
            programs.append(Program(name, [bench.peer_python, PEER_PROGRAMS / f"{script}.py"], bench.our_terms, step))
    return programs


def _compare(
    bench: Bench, title: str, programs: list[Program], texts: list[str], file: Path, starts: dict[str, Cost]
) -> dict[str, Cost]:
    output = bench.scratch / "output.jsonl"
    shares = {step: texts[::step] for step in {program.step for program in programs}}
    files = {step: write_texts(bench.scratch / f"{step}.jsonl", shares[step]) for step in shares if step > 1}
    runs: dict[str, list[Cost]] = {program.name: [] for program in programs}
    mentions = {}
    for turn in range(bench.runs):
        for name, command, workspace, step, every_round in programs:
            if turn % 3 and len(texts) > 1 and not every_round:
                continue
            runs[name].append(measure([*command, files.get(step, file)], workspace, output))
            if name not in mentions:
                mentions[name] = _count_mentions(name, output, len(shares[step]))
    costs = {name: median(each) for name, each in runs.items()}
    rows = []
    for name, _, _, step, _ in programs:
        cost, found, times = costs[name], mentions[name], len(texts) / len(shares[step])
        label = f"{name}, estimated from one post in {step}" if times > 1 else name
        if times > 1:
            cost, found = _scaled(cost, starts[name], times), round(found * times)
        ratio = costs["Glossator"].processor / cost.processor
        rows.append((label, len(runs[name]), *cost.cells(), found, f"{ratio:.2f}"))
    header = ("Program", "Runs", *COST, "Mentions", "Our processor time ÷ theirs")
    table(f"{title}; medians of alternating runs.", header, rows)
    return costs


def _scaled(cost: Cost, start: Cost, times: float) -> Cost:
    """Starting up is counted once."""
    processor, clock = (first + (whole - first) * times for whole, first in zip(cost[:2], start[:2], strict=True))
    return Cost(processor, clock, cost.megabytes)


def _count_mentions(name: str, output: Path, posts: int) -> int:
    with output.open("rb") as lines:
        counts = [len(result.mentions) for result in map(msgspec.json.Decoder(Result).decode, lines)]
    if len(counts) != posts:
        raise SystemExit(f"{name} wrote {len(counts):,} results for {posts:,} posts.")
    return sum(counts)
