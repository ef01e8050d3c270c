"""Each command's result in words and tables."""

from study.agreement.settings import FILE_NAME
from study.corpus.report import Plot, Report
from study.report.sheets import Cell, Json, Number, Sheet


def terms_report(result: Json, unit: str) -> Report:
    lead = [f"{result['distinct']:,} different {unit} in {result['posts']:,} posts."]
    lead += [f"Left out {result['duplicates']:,} duplicates."] * bool(result["duplicates"])
    lead += [f"{result['unlabelled']:,} posts have no label."] * bool(result["unlabelled"])

    def counts(name: str, title: str, note: str = "") -> Sheet:
        rows: list[list[Cell]] = [[t["term"], t["count"], t["posts"], Number(t["tfidf"])] for t in result[name]]
        return Sheet(name, title, ["Term", "Count", "Posts", "TF-IDF"], rows, note)

    def association(term: Json) -> list[Cell]:
        figures = Number(term["log_odds"], term["interval"], "change"), Number(term["p"], style="p")
        return [term["term"], term["posts"], term["with_label"], *figures, Number(term["information_gain"])]

    columns = ["Term", "Posts", "With label", "Log odds ratio", "p", "Gain (bits)"]
    note = "Ranked by the interval's lower end. Only p allows for the number of terms that were tried."
    labels = [
        Sheet(
            f"label-{at}",
            f"Going with the label {label['label']} ({label['posts']:,} posts)",
            columns,
            list(map(association, label["terms"])),
            note,
        )
        for at, label in enumerate(result["labels"], 1)
    ]
    sheets = [
        counts("terms", "Commonest"),
        counts("tfidf", "Highest TF-IDF", "The count, times the natural log of all posts over those that hold it."),
        *labels,
    ]
    flat = [[label["label"], *association(term)] for label in result["labels"] for term in label["terms"]]
    plots = {"terms": Plot(1), "tfidf": Plot(3)} | {sheet.name: Plot(3, 0) for sheet in labels}
    title = f"The {unit} of a corpus"
    return Report(title, result, lead, sheets, plots, Sheet("", "", ["Label", *columns], flat) if labels else None)


def bias_report(result: Json) -> Report:
    rows: list[list[Cell]] = [
        [own["label"], own["match"], own["random"], Number(own["missed"], own["interval"], "share")]
        for own in result["labels"]
    ]
    sheet = Sheet("missed", "What the filter missed", ["Label", "Matching", "Random", "Share missed"], rows)
    lead = ["For each label, the estimated share of its posts in the whole corpus that hold no keyword."]
    return Report("Keyword bias", result, lead, [sheet], {"missed": Plot(3)})


def threads_report(result: Json) -> Report:
    measures = {
        "words": "Words",
        "vocabulary": "Vocabulary",
        "replies": "Replies",
        "hateful_replies": "Hateful replies",
    }
    parts = [(group["group"], kind, group[kind]) for group in result["groups"] for kind in ("instigating", "other")]

    by = ["File" if name == FILE_NAME else name for name in result["by"]]

    def spelt(spread: Json) -> str:
        mean, sd = ("–" if spread[name] is None else f"{spread[name]:.2f}" for name in ("mean", "sd"))
        return f"{mean} ({sd})"

    def sheet(columns: list[str], cells: list[list[Cell]]) -> Sheet:
        rows = [
            [*key, kind, own["comments"], *middle, Number(own["hateful_share"], style="share")]
            for (key, kind, own), middle in zip(parts, cells, strict=True)
        ]
        note = "Means for each comment, with standard deviations. Words are parted by spaces."
        return Sheet("threads", "Comments", [*by, "Kind", "Comments", *columns, "Hateful"], rows, note)

    shown = sheet([*measures.values()], [[spelt(own[name]) for name in measures] for *_, own in parts])
    flat = sheet(
        [title + end for title in measures.values() for end in ("", " sd")],
        [[Number(own[name][part]) for name in measures for part in ("mean", "sd")] for *_, own in parts],
    )
    instigating, other = (sum(own["comments"] for *_, own in parts[start::2]) for start in (0, 1))
    lead = [f"{instigating:,} of {instigating + other:,} comments drew a hateful reply.", *result["notes"]]
    return Report("Comments that instigate hate", result, lead, [shown], flat=flat)


def models_report(result: Json) -> Report:
    """For `baseline` and `phases`."""
    metric = {"mae": "Mean absolute error", "macro_f1": "Macro F1"}[result["metric"]]
    models = result["models"]
    best = (min if result["metric"] == "mae" else max)(models, key=lambda model: model["score"])
    winners = sum(model["over_constant"]["finding"] == "better" for model in models)
    lead = [
        f"{metric} on {result['posts']:,} posts, {result['distinct_posts']:,} of them distinct.",
        f"The best constant guess scores {Number(result['constant'])}, and the best model ({best['name']}) "
        f"{Number(best['score'], best['interval'])}.",
        f"Clearly better than the constant: {winners or 'none'} of the {len(models)} models.",
        *([f"The phases differ on {result['changed_labels']:,} labels."] if "changed_labels" in result else []),
        *result["notes"],
    ]

    def gain(own: Json) -> list[Cell]:
        return [Number(own["estimate"], own["interval"], "change"), own["finding"]]

    phases = list(best.get("judged_by", ()))
    rows: list[list[Cell]] = [
        [
            m["name"],
            Number(m["score"], m["interval"]),
            *(Number(m["judged_by"][p]["score"]) for p in phases),
            *gain(m["over_constant"]),
        ]
        for m in models
    ]
    constant: list[Cell] = ["constant", Number(result["constant"], result["constant_interval"])]
    rows.append([*constant, *[Number(None)] * (len(phases) + 1), ""])
    columns = ["Model", metric, *(f"By phase {phase}" for phase in phases), "Gain", "Finding"]
    note = "95% intervals. A gain above zero is better; a finding allows for the number of rows."
    compared = [[own["name"], own["against"], *gain(own)] for own in result["comparisons"]]
    gains: list[list[Cell]] = [
        [own["name"], own["features"], Number(own["bits"])] for own in result.get("information_gain", ())
    ]
    sheets = [
        Sheet("models", "Cross-validated scores", columns, rows, note),
        Sheet("comparisons", "Comparisons", ["Model", "Against", "Gain", "Finding"], compared),
        *(_confusion(model, result["labels"]) for model in models if "confusion" in model),
        Sheet("gain", "Information gain", ["Feature", "Kind", "Bits"], gains, "The highest of each kind."),
    ]
    return Report("Baseline models", result, lead, sheets, {"models": Plot(1, result["constant"])})


def lexicon_report(result: Json) -> Report:
    rows: list[list[Cell]] = [
        [
            group["target"],
            own["term"],
            own["annotators"],
            own["posts"],
            Number(own["share"], style="share"),
            own["state"],
        ]
        for group in result["targets"]
        for own in group["terms"]
    ]
    columns = ["Target group", "Term", "Annotators", "Posts", "Share", "State"]
    note = "Share: of the times that the term was marked, those for this group."
    lead = [f"{result['terms']:,} terms, each marked by {result['least']} or more annotators for one group."]
    return Report("Marked words", result, lead, [Sheet("marked", "By target group", columns, rows, note)])


def _confusion(model: Json, labels: list[str]) -> Sheet:
    rows = [[label, *counts] for label, counts in zip(labels, model["confusion"], strict=True)]
    return Sheet(
        f"confusion-{model['name'].replace(' ', '')}",
        f"Confusions of {model['name']}",
        ["Label \\ guess", *labels],
        rows,
    )
