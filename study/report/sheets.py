"""A result's tables, in one form that text, CSV, LaTeX and the page are all drawn from."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from workspace.tables.writer import Cell as Value

Json = dict[str, Any]


@dataclass(frozen=True)
class Number:
    value: float | None
    interval: list[float] | None = None
    style: Literal["plain", "change", "share", "points", "p"] = "plain"

    def spelt(self, value: float | None) -> str:
        if value is None:
            return "–"
        if self.style == "p" and value < 0.001:
            return "<0.001"
        spelling = {"change": "{:+z.3f}", "share": "{:.1%}", "points": "{:+z.1f}"}.get(self.style, "{:z.3f}")
        return spelling.format(value * 100 if self.style == "points" else value).replace("-", "−")

    @property
    def figure(self) -> str:
        return self.spelt(self.value)

    @property
    def range(self) -> str:
        return "[{}, {}]".format(*map(self.spelt, self.interval)) if self.interval else ""

    def __str__(self) -> str:
        return f"{self.figure} {self.range}".strip()


Cell = str | int | Number


@dataclass(frozen=True)
class Sheet:
    name: str
    title: str
    columns: list[str]
    rows: list[list[Cell]]
    note: str = ""

    @property
    def numeric(self) -> list[bool]:
        return [any(not isinstance(row[at], str) for row in self.rows) for at in range(len(self.columns))]

    @property
    def range_widths(self) -> list[int]:
        """The length of the longest interval in each column; 0 where there is none."""
        columns = zip(*self.rows, strict=True)
        return [max(len(cell.range) if isinstance(cell, Number) else 0 for cell in cells) for cells in columns]

    def spread(self) -> tuple[list[str], list[list[Value]]]:
        """The header and rows for a spreadsheet: bare numbers, and a column for each end of an interval."""
        spans = [3 if width else 1 for width in self.range_widths] or [1] * len(self.columns)

        def values(cell: Cell, span: int) -> list[Value]:
            return [cell.value, *(cell.interval or (None, None))][:span] if isinstance(cell, Number) else [cell]

        ends = ("", " low", " high")
        header = [name + end for name, span in zip(self.columns, spans, strict=True) for end in ends[:span]]
        return header, [[value for own in map(values, row, spans) for value in own] for row in self.rows]


Contents = tuple[str, list[str], Iterator[list[Cell]], str]


def sheet(result: Json, name: str) -> Sheet:
    title, columns, rows, note = TABLES[name](result)
    return Sheet(name, title, columns, list(rows), note)


def lines(result: Json, part: Json | None = None) -> list[Json]:
    """The questions of a result, or of one of its arms or groups, followed by their mean if there are several."""
    part = part or result
    named = zip(result["questions"], part["questions"], strict=True)
    mean = [part["mean"] | {"name": "Mean", "is_mean": True}] if len(result["questions"]) > 1 else []
    return [own | {"name": name_of(question), "of": question["of"]} for question, own in named] + mean


def name_of(question: Json) -> str:
    suffix = {"masi": " (whole set, MASI)", "spans": " (marked spans)"}.get(question.get("level", ""), "")
    return f"{question['question']}{suffix}"


def phase_name(phase: str) -> str:
    return f"Phase {phase}" if phase[:1].isdigit() else phase[:1].upper() + phase[1:]


def undefined(result: Json) -> list[str]:
    """Why each missing alpha or interval is missing."""
    several = len(result["design"]["phases"]) > 1
    found = []
    for question, phase in ((each, own) for each in result["questions"] for own in each["phases"]):
        where = question["question"] + (f", phase {phase['phase']}" if several else "")
        if "reason" in phase:
            found.append(f"No alpha for {where}: {phase['reason']}.")
        elif "interval_reason" in phase and result["design"]["resamples"]:
            found.append(f"No interval for {where}: {phase['interval_reason']}.")
    return found


def _alpha(phase: Json) -> Number:
    return Number(phase["alpha"], phase["interval"])


def _change(change: Json, style: Literal["change", "points"] = "change") -> Number:
    return Number(change["estimate"], change["interval"], style)


def _tested(change: Json) -> list[Cell]:
    return [_change(change), Number(change.get("p_holm", change["p"]), style="p"), change["verdict"]]


def _phase_columns(result: Json) -> list[str]:
    phases = result["design"]["phases"]
    return list(map(phase_name, phases)) if len(phases) > 1 else ["Alpha"]


def _agreement(result: Json) -> Contents:
    changed = result["mean"]["change"] is not None
    rows: Iterator[list[Cell]] = (
        [line["name"], *map(_alpha, line["phases"]), *(_tested(line["change"]) if changed else ())]
        for line in lines(result)
    )
    note = "Krippendorff’s alpha with 95% intervals" + (", for all arms together." if result["arms"] else ".")
    if changed and len(result["questions"]) > 1:
        note += " Each question’s p and finding have Holm’s correction; intervals and the mean do not."
    if changed and len(result["questions"]) > 1 and (relative := result["mean"]["change"]["relative"]) is not None:
        note += f" The mean changed by {relative:+.1%} of its first value.".replace("-", "−")
    if not all(question["in_mean"] for question in result["questions"]):
        note += " Whole sets and marked spans are not in the mean."
    return "Agreement", ["Question", *_phase_columns(result), *(["Change", "p", "Finding"] * changed)], rows, note


def _arms(result: Json) -> Contents:
    control = next((arm for arm in result["arms"] if arm["control"]), None)

    def outcome(line: Json) -> Number:
        return _change(line["change"]) if line["change"] else _alpha(line["phases"][0])

    def rows() -> Iterator[list[Cell]]:
        for arm in (arm for arm in result["arms"] if arm is not control):
            for own, other in zip(lines(result, arm), lines(result, control), strict=True):
                yield [arm["arm"], own["name"], outcome(own), outcome(other), *_tested(own["difference"])]

    what = "Change" if result["mean"]["change"] else "Alpha"
    note = "The difference’s interval allows for the posts and for who landed in which arm."
    if len(result["questions"]) > 1:
        note += " Each question’s p and finding have Holm’s correction within its arm."
    columns = ["Arm", "Question", f"{what} in the arm", f"{what} in the control", "Difference", "p", "Finding"]
    return "Arms against the control", columns, rows(), note


def _coefficients(result: Json) -> Contents:
    def prevalence(phase: Json, question: Json) -> str:
        shares = phase["prevalence"] or {}
        shown = {"yes": shares["yes"]} if question["question"] != question["of"] and len(shares) == 2 else shares
        common = sorted(shown, key=lambda label: -shown[label])[:5]
        return ", ".join(f"{label}: {share:.0%}" for label, share in shown.items() if label in common)

    rows: Iterator[list[Cell]] = (
        [
            *(name_of(question), question["level"], phase["phase"], phase["posts"], Number(phase["alpha"])),
            Number(phase["agreement"], style="share"),
            *(Number(phase[name]) for name in ("fleiss", "cohen", "ac1")),
            prevalence(phase, question),
        ]
        for question in result["questions"]
        for phase in question["phases"]
    )
    columns = ["Question", "Level", "Phase", "Posts", "Alpha", "Raw", "Fleiss", "Cohen", "AC1", "Prevalence"]
    phases = (phase for question in result["questions"] for phase in question["phases"])
    reasons = "; ".join(dict.fromkeys(reason for phase in phases for reason in phase["reasons"].values()))
    note = "Only alpha allows for order or distance. Cohen’s kappa is the mean over pairs of annotators."
    return "Other coefficients", columns, rows, note + (f" Where a figure is missing, {reasons}." if reasons else "")


def _groups(result: Json) -> Contents:
    rows: Iterator[list[Cell]] = (
        [line["name"], group["group"], phase["phase"], _alpha(phase), Number(phase.get("correlation"))]
        for own in zip(*(lines(result, group) for group in result["groups"]), strict=True)
        for group, line in zip(result["groups"], own, strict=True)
        for phase in line["phases"]
    )
    note = "r is Pearson’s correlation between this group’s and the target group’s means per post."
    return "Annotator groups", ["Question", "Group", "Phase", "Alpha", "r"], rows, note


def _pairwise(result: Json) -> Contents:
    rows: Iterator[list[Cell]] = (
        [matrix["phase"], *pair["annotators"], pair["posts"], Number(pair["agreement"], style="share"), kappa]
        for matrix in result["pairwise"]
        for pair in matrix["pairs"]
        for kappa in [Number(pair["cohen"])]
    )
    columns = ["Phase", "Annotator", "Other annotator", "Posts", "Raw", "Cohen"]
    return "Pairs of annotators", columns, rows, "Means over the questions."


def _categories(result: Json) -> Contents:
    rows: Iterator[list[Cell]] = (
        [question["question"], category, *(phase["counts"][category] for phase in question["phases"])]
        for question in result["categories"]
        for category in question["phases"][0]["counts"]
    )
    phases = _phase_columns(result) if result["mean"]["change"] else ["Posts"]
    return "Categories of post", ["Question", "Category", *phases], rows, ""


def _shifts(result: Json) -> Contents:
    rows: Iterator[list[Cell]] = (
        [question["question"], shift["from"], shift["to"], shift["posts"]]
        for question in result["categories"]
        for shift in question["shifts"]
    )
    return "Moves between categories", ["Question", "From", "To", "Posts"], rows, ""


def _overlap(result: Json) -> Contents:
    rows: Iterator[list[Cell]] = (
        [question["question"], phase["phase"], category, *counts.values()]
        for question in result["categories"]
        for phase in question["overlap"]
        for category, counts in phase["counts"].items()
    )
    columns = ["Question", "Phase", "Category", "Both", "Target groups only", "Other groups only"]
    return "Categories shared between groups", columns, rows, ""


def _newly_targeting(result: Json) -> Contents:
    rows: Iterator[list[Cell]] = (
        [question["question"], new["side"], len(new["posts"]), ", ".join(word["word"] for word in new["words"][:12])]
        for question in result["categories"]
        for new in question["newly_targeting"]
    )
    note = "Posts that moved from a not-targeting category to a targeting one, and the commonest reasons given."
    return "Posts newly seen as targeting", ["Question", "Annotators", "Posts", "Words given"], rows, note


def _terms(result: Json) -> Contents:
    rows: Iterator[list[Cell]] = ([term["term"], term["posts"], *_shift(term)] for term in result["terms"])
    note = (
        "Raw agreement on the posts with each term, averaged over the questions; changes are in percentage points. "
        "The largest of many changes are partly luck, and terms occur together, so read these as leads."
    )
    return "Terms with the largest changes", ["Term", "Posts", "Before", "After", "Change"], rows, note


def _shift(shift: Json) -> list[Cell]:
    shares = (Number(shift[when], style="share") for when in ("before", "after"))
    return [*shares, _change(shift["change"], "points")]


def _steering(result: Json) -> Contents:
    steering = result["steering"] or {"rates": [], "split": "", "posts_with": 0, "posts_without": 0}
    rows: Iterator[list[Cell]] = (
        [
            *([rate["arm"]] if result["arms"] else ()),
            *(f"{rate['question']}: {rate['label']}", *_shift(rate["with"])[:2], *_shift(rate["without"])[:2]),
            _change(rate["difference"], "points"),
        ]
        for rate in steering["rates"]
    )
    columns = ["Answer", "With, before", "With, after", "Without, before", "Without, after", "Extra shift"]
    note = (
        f"Each answer’s share on the {steering['posts_with']:,} posts with {steering['split']} and the "
        f"{steering['posts_without']:,} without. The extra shift, in percentage points, is how much more it moved on "
        "the former. Intervals are not corrected for their number."
    )
    return "Whether definitions steer", ["Arm"] * bool(result["arms"]) + columns, rows, note


def _follows(result: Json) -> Contents:
    rows: Iterator[list[Cell]] = (
        [*([found["arm"]] if result["arms"] else ()), found["question"], found["posts"], *_shift(found)]
        for found in (result["steering"] or {}).get("follows", ())
    )
    columns = ["Arm"] * bool(result["arms"]) + ["Question", "Posts", "Before", "After", "Change"]
    note = "On posts whose leading senses point to an answer, the share of answers that give it."
    return "Answers that follow the leading sense", columns, rows, note


TABLES: dict[str, Callable[[Json], Contents]] = {
    "agreement": _agreement,
    "arms": _arms,
    "coefficients": _coefficients,
    "groups": _groups,
    "categories": _categories,
    "shifts": _shifts,
    "overlap": _overlap,
    "newly-targeting": _newly_targeting,
    "terms": _terms,
    "steering": _steering,
    "follows": _follows,
    "pairwise": _pairwise,
}
