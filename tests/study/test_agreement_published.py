"""Figures that others have published, from their own data."""

import json
from pathlib import Path

import pytest

from glossator import agreement

pytestmark = pytest.mark.real

# Reyero Lobo et al. Table 2: the two phases. Figure 2: alpha, then r, for M, W, S and G in each phase.
PAPER = """
gender: other           .242 .087 | .195 -.003 .232 .287 .068 .495 .271 .043  | .46 .38 .4 - 0 .12 .06 -
gender: non-binary      .151 .095 | .121 .076 .563 .366 .085 -.036 .271 .13   | .28 .11 .44 - .08 .1 .3 -
gender: unclear         .069 .035 | .091 .024 .029 -.074 .029 .012 .159 -.005 | .26 .07 .31 - .03 -.04 .05 -
gender: transgender     .386 .381 | .593 .252 .65 .49 .234 .253 .439 .565     | .4 .3 .63 - .5 .39 .55 -
gender: not-referring   .187 .269 | .187 .261 .122 .209 .216 .253 .28 .262    | .24 .28 .27 - .35 .26 .3 -
gender: men             .267 .396 | .268 .35 .404 .256 .378 .356 .454 .516    | .24 .39 .3 - .39 .44 .56 -
gender: women           .370 .529 | .337 .483 .296 .393 .439 .515 .587 .677   | .44 .46 .41 - .6 .55 .62 -
sexuality: asexual      .229 .206 | .247 -.007 .563 -.016 .247 -.007 .429 .229 | .31 .1 - .68 .6 .41 - .37
sexuality: unclear      .086 .065 | -.037 .008 .063 -.005 .051 .123 -.001 .044 | .23 .15 - .17 .14 -.01 - .07
sexuality: heterosexual .147 .151 | .229 -.047 .359 .279 .061 -.005 .31 .185  | .24 .14 - .23 .45 .11 - .39
sexuality: not-referring .305 .329 | .345 .238 .463 .298 .357 .224 .485 .377  | .33 .45 - .41 .52 .35 - .54
sexuality: other        .202 .254 | .156 -.018 .253 .191 .035 .392 .608 .461  | .49 .19 - .43 .29 .26 - .54
sexuality: homosexual   .597 .654 | .539 .53 .878 .51 .618 .622 .748 .626     | .72 .83 - .66 .79 .89 - .67
sexuality: bisexual     .213 .295 | .16 .047 .552 .049 .247 .351 .552 .353    | .49 .45 - .4 .46 .64 - .33
hate                    .318 .321 | |
hate-targeting          .255 .260 | |
about-sexuality         .370 .409 | |
about-gender            .211 .396 | |
"""


def published():
    for line in PAPER.strip().splitlines():
        start, alphas, correlations = line.split("|")
        name, *table = start.rsplit(maxsplit=2)
        yield (
            name,
            *([None if x == "-" else float(x) for x in own] for own in (table, alphas.split(), correlations.split())),
        )


def named(result):
    return {question["question"]: question for question in result["questions"]}


@pytest.fixture(scope="module")
def paper(data, run):
    folder, mapping = data / "haterep", Path(__file__).parents[2] / "examples/haterep.toml"
    tables = "--annotators", folder / "groups.csv", "--posts", folder / "database.csv"
    files = sorted(folder.glob("annotations_*.csv"))
    return json.loads(run("study", "agreement", *files, "--mapping", mapping, *tables, "--format", "json").stdout)


@pytest.mark.parametrize(("name", "table", "alphas", "correlations"), list(published()))
def test_table_2_and_figure_2(paper, name, table, alphas, correlations):
    assert [phase["alpha"] for phase in named(paper)[name]["phases"]] == pytest.approx(table, abs=0.00051)
    groups = {group["group"]: named(group)[name]["phases"] for group in paper["groups"]}
    cells = [groups[group][phase] for phase in (0, 1) for group in "MWSG"] if alphas else []
    assert [cell["alpha"] for cell in cells] == pytest.approx(alphas, abs=0.00051)
    assert [cell.get("correlation") for cell in cells] == pytest.approx(correlations, abs=0.0051)


def test_the_papers_mean_and_its_intervals(paper):
    mean = paper["mean"]
    assert (mean["questions"], paper["design"]["answers"], paper["design"]["resamples"]) == (18, 2880, 10_000)
    assert [phase["alpha"] for phase in mean["phases"]] == pytest.approx([0.2559, 0.2851], abs=0.00005)
    assert mean["change"]["relative"] == pytest.approx(0.114, abs=0.0005)
    assert mean["change"]["interval"] == pytest.approx([0.006, 0.054], abs=0.001)
    assert named(paper)["about-gender"]["change"]["interval"] == pytest.approx([0.12, 0.25], abs=0.006)
    assert named(paper)["hate"]["change"]["interval"] == pytest.approx([-0.05, 0.06], abs=0.006)
    assert paper["verdict"]["finding"] == "higher"
    assert any("re-reading" in caveat for caveat in paper["caveats"])


@pytest.mark.parametrize(
    ("at", "counts", "new", "only", "word"),
    [
        (0, [14, 80, 86, 37, 95, 68], [20, 16], [27, 28, 45, 32], "her"),
        (1, [6, 24, 29, 12, 20, 43], [3, 11], [12, 5, 13, 6], "thot"),
    ],
)
def test_the_papers_categories(paper, at, counts, new, only, word):
    found = paper["categories"][at]
    assert [count for phase in found["phases"] for count in list(phase["counts"].values())[:3]] == counts
    assert sum(shift["posts"] for shift in found["shifts"]) == 240
    assert [len(side["posts"]) for side in found["newly_targeting"][1:]] == new
    assert word in [given["word"] for given in found["newly_targeting"][1]["words"]]
    agreed = [phase["counts"]["all targeting"] for phase in found["overlap"]]
    assert [counts[side] for counts in agreed for side in ("target_only", "other_only")] == only


def test_highlighted_pronouns_steered(paper):
    (rate,) = (r for r in paper["steering"]["rates"] if (r["question"], r["label"]) == ("about-gender", "yes"))
    assert (rate["with"]["before"], rate["with"]["after"]) == pytest.approx((0.72, 0.91), abs=0.005)


def test_worked_examples(data, of_units):
    keys = {"gwet_ac1": "ac1", "fleiss_kappa": "fleiss", "cohen_kappa": "cohen"}
    checked = 0
    for example in json.loads((data / "agreement/worked-examples.json").read_text())["examples"]:
        for name, value in example.get("recomputed", {}).items():
            if name not in ("alpha_dkpro_masi", "alpha_1_minus_J_times_M"):
                level = "nominal" if name in keys else name.removeprefix("alpha_").replace("nltk", "multi")
                found = of_units(example["units"], level=level)["questions"][0]["phases"][0]
                assert found[keys.get(name, "alpha")] == pytest.approx(value, abs=1e-6), (example["id"], name)
                checked += 1
    assert checked == 15


@pytest.mark.parametrize(("categories", "key"), [("ck", "alpha_u"), ("c", "alpha_u_c"), ("k", "alpha_u_k")])
def test_the_worked_example_of_spans(data, categories, key):
    example = json.loads((data / "agreement/worked-examples.json").read_text())["examples"][-1]
    start, length = example["continuum"].values()
    rows = [{"post": 1, "annotator": coder, "text": "x" * length, "answer": []} for coder in (0, 1)]
    for span in (span for span in example["spans"] if span["category"] in categories):
        at = span["start"] - start
        rows[span["coder"]]["answer"].append([at, at + span["length"], span["category"]])
    found = agreement(rows, text="text")["questions"][0]["phases"][0]
    assert found["alpha"] == pytest.approx(example["expected"][key], abs=0.0005)


def test_hs_brexit(data):
    result = agreement(data / "agreement/hs-brexit.csv", answer="hate", group="group", resamples=0)
    alphas = {part.get("group"): part["mean"]["phases"][0]["alpha"] for part in (result, *result["groups"])}
    assert alphas == pytest.approx({None: 0.3475, "target": 0.4337, "control": 0.5816}, abs=0.00005)


@pytest.mark.parametrize(
    ("file", "merge", "alpha"),
    [(1, [], 0.292), (2, [], 0.079), (1, ["--merge", "0,1"], 0.355), (2, ["--merge=1=0"], 0.109)],
)
def test_dutch_votes(data, run, file, merge, alpha):
    options = "--post", "custom_id", "--annotator", "annotator", "--answer", "label", "--format", "json"
    result = json.loads(run("study", "agreement", data / f"dutch/votes-{file}.csv", *options, *merge).stdout)
    assert result["questions"][0]["phases"][0]["alpha"] == pytest.approx(alpha, abs=0.0005)
    assert result["questions"][0]["change"] is result["mean"]["change"] is None
