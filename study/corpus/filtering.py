"""Keeping the posts that hold chosen terms, and measuring what that misses."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from scipy.special import betaincinv

from study.agreement.resampling import figure
from study.agreement.spelling import natural
from study.corpus.duplicates import draw, first_sightings, wording
from study.corpus.rows import Cells, Record
from study.report.sheets import Json
from workspace.errors import GlossatorError

if TYPE_CHECKING:  # `corpus bias` need not wait for spaCy
    from study.corpus.linking import Selection

TERMS, SELECTED, WEIGHT = "glossator_terms", "glossator_selected", "glossator_weight"


def filter_posts(
    records: Iterable[Record],
    selection: "Selection",
    tally: Counter[str],
    *,
    share: float = 0,
    seed: int = 0,
    keep_duplicates: bool = False,
) -> Iterator[Cells]:
    """The rows that match, and `share` of the others. `tally` counts `read`, `match`, `random` and `duplicate`."""
    with first_sightings() as is_new:
        for record, terms in selection.find(records):
            tally["read"] += 1
            if not (terms or share):
                continue
            if share and WEIGHT in record.cells:
                raise record.error("it has a weight from an earlier --random-share: filter the original posts instead")
            key, why = wording(record.post.text), "match" if terms else "random"
            if not terms and (not key or draw(key, seed) >= share):
                continue
            if not (keep_duplicates or is_new(why + key)):
                tally["duplicate"] += 1
                continue
            tally[why] += 1
            flags = {SELECTED: why, WEIGHT: 1 if terms else 1 / share} if share else {}
            yield record.cells | {TERMS: list(dict.fromkeys(terms))} | flags


def keyword_bias(records: Iterable[Record], label_column: str) -> Json:
    """For each label, the share of its posts that the filter missed, from a filtered file that has been labelled.

    Given how many posts have the label, the number among them that came by chance is binomial. So its exact
    (Clopper-Pearson) interval is reweighted, which holds even when the random share found none.
    """
    counts: Counter[tuple[str, str]] = Counter()
    rows: Counter[str] = Counter()
    labelled: Counter[str] = Counter()
    weights = set()
    for record in records:
        if (why := record.label(SELECTED)) not in ("match", "random"):
            raise record.error(f"{SELECTED!r} should be match or random, as `filter --random-share` writes it")
        rows[why] += 1
        if why == "random":
            weights.add(round(record.amount(WEIGHT), 6))
        if label := record.label(label_column):
            counts[label, why] += 1
            labelled[why] += 1
    if len(labelled) < 2 or len(weights) != 1:
        raise GlossatorError("This needs labelled posts, both matching and random, from one --random-share.")
    # Posts left unlabelled are taken to be like the labelled ones of their kind.
    odds = weights.pop() * (rows["random"] / labelled["random"]) / (rows["match"] / labelled["match"])

    def missed(chance: float) -> float | None:
        return figure(odds * chance / (odds * chance + 1 - chance))

    labels = []
    for label in sorted({label for label, _ in counts}, key=natural):
        match, random = counts[label, "match"], counts[label, "random"]
        low = betaincinv(random, match + 1, 0.025) if random else 0
        high = betaincinv(random + 1, match, 0.975) if match else 1
        estimate = {"missed": missed(random / (match + random)), "interval": [missed(low), missed(high)]}
        labels.append({"label": label, "match": match, "random": random} | estimate)
    return {"labels": labels}
