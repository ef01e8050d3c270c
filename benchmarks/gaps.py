"""How many slurs, hidden from the graph, `glossator curate gaps` ranks among its first 200 words.

python benchmarks/gaps.py POSTS [--workspace DIR] [--seeds 11 12 13]
"""

import argparse
import random
from collections import Counter

from msgspec.structs import replace

from curation.gaps import find_gaps
from enrich.batch import Layout, read_files
from enrich.enricher import Enricher
from enrich.familiarity import FAMILIAR, Familiarity
from enrich.inflections import inflect
from kg.base import Contents, new_base
from kg.snapshot import lay_over, open_snapshot
from workspace.folder import Workspace

HIDDEN = 50
TOP = 200
LEAST_POSTS = 5


def spellings(term):
    return {term, *(form for form, rule in inflect(term, "noun", "en") if rule == "plural")}


def slurs_in_use(workspace, snapshot, posts):
    """The one-word terms that, spelt plainly, are read as slurs in enough posts."""
    counts = Counter()
    for post in Enricher(workspace, snapshot=snapshot).enrich_many(posts):
        slurs = (mention for mention in post.mentions if "slur" in mention.senses[0].labels)
        counts.update({each.term.lower() for each in slurs if each.text.lower() in spellings(each.term.lower())})
    return sorted(term for term, count in counts.items() if count >= LEAST_POSTS and term.isalpha())


def without(snapshot, terms):
    """The graph as if no source had these words, as terms or as forms of other terms."""
    gone = set().union(*map(spellings, terms))

    def cleaned(sense):
        return replace(sense, forms=tuple(form for form in sense.forms if form.text.lower() not in gone))

    said = snapshot.base.contents
    entries = (replace(e, senses=tuple(map(cleaned, e.senses))) for e in said.entries if e.term.lower() not in gone)
    return lay_over(new_base(Contents(said.credits, tuple(entries), said.concepts)), ())


def found(gaps, terms):
    first = {gap.word for gap in gaps[:TOP]}
    return sum(not first.isdisjoint(spellings(term)) for term in terms)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("posts")
    parser.add_argument("--workspace")
    parser.add_argument("--seeds", type=int, nargs="+", default=[11, 12, 13])
    options = parser.parse_args()
    workspace = Workspace.locate(options.workspace)
    snapshot, posts = open_snapshot(workspace), list(read_files([options.posts], Layout()))
    pool, zipf = slurs_in_use(workspace, snapshot, posts), Familiarity(["en"]).zipf
    print(f"{len(posts):,} posts; {len(pool)} slurs stand in {LEAST_POSTS} or more")
    print("seed  hidden  unfamiliar  listed at all  in the first 200  by frequency alone")
    for seed in options.seeds:
        terms = random.Random(seed).sample(pool, min(HIDDEN, len(pool)))
        gaps = find_gaps(workspace, without(snapshot, terms), posts, ["en"]).ranked
        words = {gap.word for gap in gaps}
        listed = sum(not words.isdisjoint(spellings(term)) for term in terms)
        unfamiliar = sum(zipf(term) < FAMILIAR for term in terms)
        by_frequency = found(sorted(gaps, key=lambda gap: -gap.posts), terms)
        print(
            f"{seed:>4}  {len(terms):>6}  {unfamiliar:>10}  {listed:>13}  {found(gaps, terms):>16}  {by_frequency:>18}"
        )


if __name__ == "__main__":
    main()
