"""The power that `study new` prints, beside the share of synthetic studies in which the real analysis finds the change.

python benchmarks/study_power.py [--studies 300]
"""

import argparse

from msgspec.structs import replace

from study.agreement.analysis import analyse
from study.agreement.answers import Response, collect
from study.agreement.dataset import prepare
from study.agreement.settings import Settings
from study.collect.simulation import synthetic_answers
from study.design.create import design_text
from study.design.model import parse_design
from study.design.places import plan
from study.design.power import forecast
from study.design.synthetic import with_conditions

# Template, design, posts and change; None is the smallest that the design is said to detect.
CASES = [
    ("gender-sexuality", "paper", 240, None),
    ("gender-sexuality", "controlled", 240, None),
    ("gender-sexuality", "controlled", 240, 0.0),
    ("gender-sexuality", "controlled", 120, 0.03),
    ("hate-offensive-neither", "single", 120, None),
    ("hate-targets", "controlled", 30, None),
    ("extreme-narratives", "controlled", 120, None),
]


def share_found(design, posts, change, studies):
    """Only the primary question is asked, since no other moves the verdict."""
    asked = tuple(with_conditions(design, design.primary_question))
    design = replace(design, questionnaire=replace(design.questionnaire, questions=asked))
    settings, found = Settings(primary=design.primary, resamples=500), 0
    for seed in range(studies):
        places = plan(replace(design, seed=seed), posts)
        responses = (
            Response(str(post), str(who), values, str(phase), arm=places[who].arm)
            for who, phase, post, values in synthetic_answers(design, [], places, change, seed)
        )
        found += analyse(prepare(collect(responses), settings, design.questionnaire))["verdict"]["finding"] == "higher"
    return found / studies


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=300)
    studies = parser.parse_args().studies
    print("| Template | Design | Posts | Change | Printed | Found |\n|---|---|--:|--:|--:|--:|")
    for template, kind, posts, change in CASES:
        design = parse_design(design_text("power", template, kind), template)
        change = forecast(design, posts, 0.1).detectable if change is None else change
        printed, found = forecast(design, posts, change).power, share_found(design, posts, change, studies)
        print(f"| {template} | {kind} | {posts} | {change:.2f} | {printed:.1%} | {found:.1%} |", flush=True)


if __name__ == "__main__":
    main()
