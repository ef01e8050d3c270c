"""Every Python entry point, and every output format of `enrich`."""

import functools
import io
import itertools
import sys
from collections.abc import Callable

import spacy

import glossator
from benchmarks.speed.bench import Bench
from benchmarks.speed.processes import first_and_later, measure
from benchmarks.speed.samples import ANSWER_COLUMNS, Sample, describe, samples
from benchmarks.speed.tables import table
from enrich.formats import FORMATS, Options
from enrich.inputs import as_post

Jobs = dict[str, Callable[[], object]]

IMPORTS = ("import glossator", "from glossator import Enricher", "from glossator import agreement")


def run(bench: Bench) -> None:
    small, large = map(_jobs, samples(bench))
    public = [f"Enricher.{name}" for name in vars(glossator.Enricher) if not name.startswith("_")]
    public += [name for name in glossator.__all__ if name not in ("GlossatorError", "__version__")]
    if absent := set(public) - {name.partition("(")[0] for name in small}:
        raise SystemExit(f"Add a case to {__file__} for: {', '.join(sorted(absent))}.")
    rows = (
        (f"`{name}`", *(cell for jobs in (small, large) for cell in first_and_later(itertools.repeat(jobs[name]))))
        for name in filter(bench.wants, small)
    )
    header = ("Call", "Small, first", "Small, later", "Large, first", "Large, later")
    table(f"Time on the clock. {describe(bench)} A format is timed on posts already enriched.", header, rows)
    costs = ((f"`{line}`", *measure([sys.executable, "-c", line], bench.scratch).cells()) for line in IMPORTS)
    table("A new process for each import.", ("Import", "Processor", "Clock", "Peak memory"), costs)


def _jobs(sample: Sample) -> Jobs:
    """Each way to link has an enricher of its own, so that its first run meets every word for the first time."""
    texts = [post["text"] for post in sample.posts]
    batch = [as_post(text, place) for place, text in enumerate(texts, 1)]
    make = functools.partial(glossator.Enricher, sample.workspace)
    one, many, batched, enriched = make(), make(), make(), list(make().enrich_many(texts))

    def pipeline() -> spacy.Language:
        nlp = spacy.blank("en")
        nlp.add_pipe("glossator", config={"workspace": str(sample.workspace)})
        return nlp

    def write(name: str) -> None:
        FORMATS[name].write(enriched, io.BytesIO(), Options())

    single, piped = pipeline(), pipeline()
    return {
        "Enricher()": make,
        "Enricher.warm_up()": make().warm_up,
        "Enricher.enrich(text) for each": lambda: list(map(one.enrich, texts)),
        "Enricher.enrich_many(texts)": lambda: list(many.enrich_many(texts)),
        "Enricher.enrich_batch(posts)": lambda: batched.enrich_batch(batch),
        "Post.to_dict() for each": lambda: [post.to_dict() for post in enriched],
        'nlp.add_pipe("glossator")': pipeline,
        "nlp(text) for each": lambda: list(map(single, texts)),
        "nlp.pipe(texts)": lambda: list(piped.pipe(texts)),
        "agreement(rows)": lambda: glossator.agreement(sample.answers, **ANSWER_COLUMNS),
        **{f"--format {name}": functools.partial(write, name) for name in FORMATS},
    }
