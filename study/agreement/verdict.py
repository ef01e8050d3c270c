"""The finding in plain words, and what it does not show."""

from study.agreement.changes import correct
from study.agreement.dataset import Dataset, Json

# Krippendorff's advice on when to rely on data.
RELIABLE, TENTATIVE = 0.8, 0.667
ROUGH_POSTS = 50


def judge(data: Dataset, result: Json) -> Json:
    """The verdict on the primary question, or on the mean, from a result's `questions`, `mean` and `arms`."""
    about = "mean" if data.primary is None else data.measures[data.primary].name
    subject = "mean agreement" if data.primary is None else f"agreement on “{about}”"
    if result["arms"]:
        return {"about": about, **_on_arms(data, result["arms"], subject)}
    own = _primary(data, result)
    subject = subject[0].upper() + subject[1:]
    if not data.last:
        return {"about": about, "finding": None, "sentence": _on_level(own["phases"][0], subject)}
    (change,) = _alone([own["change"]])
    before, after = own["phases"][0], own["phases"][-1]
    if change["verdict"] == "undefined":
        cause = before if before["alpha"] is None else after
        sentence = f"{subject} cannot be compared: in phase {cause['phase']}, {cause['reason']}."
    else:
        moved = f"from α = {_spelt(before['alpha'])} to {_spelt(after['alpha'])} ({_size(change)})"
        sentence = {
            "higher": f"{subject} rose {moved}.",
            "lower": f"{subject} fell {moved}.",
            "inconclusive": f"Inconclusive: {subject[0].lower() + subject[1:]} went {moved}{_doubt(change)}.",
        }[change["verdict"]]
    return {"about": about, "finding": change["verdict"], "sentence": sentence}


def caveats(data: Dataset, result: Json) -> list[str]:
    found = []
    phases, dropouts = data.answers.phase.names, result["dropouts"]
    if data.resamples:
        found.append(
            "Intervals resample posts: they hold for these annotators on other posts of this kind, not for other "
            "annotators."
            + (" Only the differences between arms also allow for who landed in which arm." if result["arms"] else "")
        )
    if data.last and not result["arms"]:
        found.append(
            "There is no control arm. If everyone saw the definitions second, re-reading the posts is confounded with "
            "them: practice, memory or time alone could have made this change."
            if dropouts["both"]
            else "Nobody answered in both phases, so who answered is confounded with the definitions. If people were "
            "randomised, analyse them with --arm and not --phase."
        )
    if len(phases) > 2:
        found.append(f"Changes compare the last phase, {phases[-1]}, with the first, {phases[0]}.")
    if result["arms"] and (result["groups"] or result["categories"] or result["terms"]):
        found.append("The tables on groups, categories and terms leave out the control arm.")
    posts = max(phase["posts"] for question in result["questions"] for phase in question["phases"])
    if data.resamples and 0 < posts < ROUGH_POSTS:
        found.append(f"With only {posts} posts to compare, the intervals are rough and may be too narrow.")
    return found


def _primary(data: Dataset, result: Json) -> Json:
    found: Json = result["mean"] if data.primary is None else result["questions"][data.primary]
    return found


def _alone(contrasts: list[Json]) -> list[Json]:
    """The primary question was chosen beforehand, so it is corrected only for the number of arms."""
    copies = [dict(contrast) for contrast in contrasts]
    correct(copies)
    return copies


def _on_level(phase: Json, subject: str) -> str:
    if phase["alpha"] is None:
        return f"{subject} is undefined: {phase['reason']}."
    sentence = f"{subject} is α = {_spelt(phase['alpha'])}"
    if not phase["interval"]:
        return f"{sentence}."
    low, high = phase["interval"]
    sentence += f" (95% interval {_spelt(low)} to {_spelt(high)})"
    if low >= RELIABLE:
        return f"{sentence}, above the {RELIABLE} that Krippendorff asks of reliable data."
    if high < TENTATIVE:
        return f"{sentence}, below the {TENTATIVE} that Krippendorff asks for even tentative conclusions."
    return f"{sentence}."


def _on_arms(data: Dataset, arms: list[Json], subject: str) -> Json:
    control = next(arm["arm"] for arm in arms if arm["control"])
    treated = [arm for arm in arms if not arm["control"]]
    differences = _alone([_primary(data, arm)["difference"] for arm in treated])
    what = f"the change in {subject}" if data.last else subject
    sentences = []
    for arm, difference in zip(treated, differences, strict=True):
        verdict, name = difference["verdict"], f"“{arm['arm']}”"
        if verdict == "undefined":
            sentences.append(f"The arms {name} and “{control}” cannot be compared: {subject} is undefined in one.")
        elif verdict == "inconclusive":
            sizes = f"({_size(difference)}){_doubt(difference)}"
            sentences.append(f"Inconclusive: {what} is not clearly different in {name} and “{control}” {sizes}.")
        else:
            sentences.append(f"In {name}, {what} is {verdict} than in “{control}” ({_size(difference)}).")
    findings = {difference["verdict"] for difference in differences}
    return {"finding": findings.pop() if len(findings) == 1 else "mixed", "sentence": " ".join(sentences)}


def _spelt(alpha: float) -> str:
    return f"{alpha:z.3f}".replace("-", "−")


def _size(contrast: Json) -> str:
    size = f"{contrast['estimate']:+.3f}"
    if contrast["interval"]:
        size += ", 95% interval {:+.3f} to {:+.3f}".format(*contrast["interval"])
    return size.replace("-", "−")


def _doubt(contrast: Json) -> str:
    if not contrast["interval"]:
        return f", and there is no interval because {contrast['interval_reason']}"
    if contrast["p_holm"] > contrast["p"] and contrast["p"] < 0.05:
        return ", once the number of arms is allowed for"
    return ", which chance alone could give"
