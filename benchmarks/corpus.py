"""The figures of docs/corpus.md and docs/baselines.md. The data sets are in $GLOSSATOR_TEST_DATA.

python benchmarks/corpus.py filter | dutch | instigation | phases | coverage [--workspace DIR]
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from enrich.batch import Layout, read_files

GLOSSATOR = [sys.executable, "-m", "glossator"]
PAPERS_BEST = {"cnn": 0.362, "fox": 0.419, "jtbc": 0.128, "tvc": 0.400}  # Park et al., Table 4
EMOTIONS = "anger,anticipation,disgust,fear,joy,negative,positive,sadness,surprise,trust,intensity"


def children_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def result_of(*args):
    before = children_seconds()
    done = subprocess.run([*GLOSSATOR, *map(str, args), "--format", "json"], stdout=subprocess.PIPE, check=True)
    print(f"[{children_seconds() - before:.1f} s of processor time]")
    return json.loads(done.stdout)


def show(result):
    def spelt(value, interval):
        return f"{value:.3f} [{interval[0]:.3f}, {interval[1]:.3f}]"

    print("  constant", spelt(result["constant"], result["constant_interval"]))
    for model in result["models"]:
        print(" ", model["name"], spelt(model["score"], model["interval"]), model["over_constant"]["finding"])
    for own in result["comparisons"]:
        print(" ", own["name"], "over", own["against"], spelt(own["estimate"], own["interval"]), own["finding"])


def stream(data):
    """A million distinct posts through a pipe, all kept, so that each is remembered. Peak memory needs Linux."""
    texts = [post.text for post in read_files([str(data / "posts/posts-100k.jsonl.gz")], Layout())]
    command = [*GLOSSATOR, "corpus", "filter", "-", "--random-share", "1"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True) as child:
        for number, text in enumerate(islice(cycle(texts), 1_000_000), 1):
            child.stdin.write(json.dumps({"id": number, "text": f"{text} {number}"}) + "\n")
            if number % 100_000 == 0:
                peak = Path(f"/proc/{child.pid}/status").read_text().partition("VmHWM:")[2].split()[0]
                print(f"{number:>9,} posts: peak {int(peak) / 1024:.0f} MB", flush=True)
    print(f"{children_seconds():.0f} s of processor time")


def dutch(data):
    options = "--text-column", "unprocessed", "--label-column", "annotation"
    show(result_of("corpus", "baseline", data / "dutch/tweets-all.csv", *options))
    plain_pipeline(data / "dutch/tweets-all.csv")
    for name in ("tweets-all.csv", "tweets-validated.csv"):
        print(name, "with the thesis's emotion columns")
        show(
            result_of(
                "corpus", "baseline", data / "dutch" / name, *options, "--emotion-column", EMOTIONS, "--lang", "nl,en"
            )
        )


def plain_pipeline(path):
    """The peer: the text model alone, as one would write it in scikit-learn, with copies free to cross folds."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.metrics import f1_score
    from sklearn.model_selection import StratifiedKFold, cross_val_predict
    from sklearn.pipeline import make_pipeline, make_union
    from sklearn.svm import LinearSVC

    posts = list(read_files([str(path)], Layout("unprocessed")))
    labels, started = [post.meta["annotation"] for post in posts], time.process_time()
    pieces = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True, min_df=2)
    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, min_df=2)
    model = make_pipeline(make_union(pieces, words), LinearSVC(class_weight="balanced"))
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    score = f1_score(labels, cross_val_predict(model, [post.text for post in posts], labels, cv=folds), average="macro")
    print(f"scikit-learn pipeline, one model: {score:.3f} in {time.process_time() - started:.1f} s")


def instigation(data):
    for channel, best in PAPERS_BEST.items():
        print(channel, "paper's best", best)
        options = "--label-column", "hate_instigation_level", "--regression"
        show(result_of("corpus", "baseline", data / f"instigation/{channel}_comment.csv", *options))


def phases(data):
    data, mapping = data / "haterep", Path(__file__).parent.parent / "examples/haterep.toml"
    with tempfile.TemporaryDirectory() as folder:
        labels = Path(folder) / "labels.csv"
        tables = "--annotators", data / "groups.csv", "--posts", data / "database.csv", "--labels", labels
        result_of(
            "study", "agreement", *data.glob("annotations_*.csv"), "--mapping", mapping, *tables, "--resamples", 0
        )
        for question in ("about-gender", "about-sexuality", "hate", "hate-targeting"):
            columns = "--text-column", "Question", "--id-column", "Question ID"
            result = result_of(
                "corpus", "phases", data / "database.csv", *columns, "--labels", labels, "--question", question
            )
            print(question, result["posts"], "posts;", result["changed_labels"], "labels changed")
            show(result)


def coverage(data, trials=300, posts=200, fresh=4_000):
    """How often an interval holds the truth: the mean score of the five models on fresh made-up posts."""
    from scipy.sparse import csr_array
    from sklearn.metrics import f1_score

    from study.agreement.resampling import bootstrap
    from study.corpus.models import FOLDS, assign_folds, margins
    from study.corpus.scores import RESAMPLES, estimate, macro_f1

    for signal in (0, 0.15):
        held = np.zeros(2)
        for trial in range(trials):
            random = np.random.default_rng(trial)
            labels = (random.random(posts + fresh) < 0.3).astype(int)
            values = csr_array((random.normal(size=(posts + fresh, 30)) + signal * labels[:, None]) / 30**0.5)
            kin = np.arange(posts)
            folds = np.append(assign_folds(kin, labels[:posts], trial), np.full(fresh, -1))
            guesses, truths = np.zeros(posts, int), []
            for fold in range(FOLDS):
                found = margins(values, labels, (folds != fold) & (folds >= 0), trial).argmax(axis=1)
                guesses[folds[:posts] == fold] = found[:-fresh]
                truths.append(f1_score(labels[posts:], found[-fresh:], average="macro"))
            statistic = [macro_f1(labels[:posts], guesses, kin)]
            intervals = (each[0].interval() for each in (bootstrap(statistic, RESAMPLES, 0), estimate(statistic, 0)))
            held += [low <= np.mean(truths) <= high for low, high in intervals]
        print(f"signal {signal}: plain bootstrap {held[0] / trials:.1%}, widened {held[1] / trials:.1%}")


if __name__ == "__main__":
    parts = {"filter": stream, "dutch": dutch, "instigation": instigation, "phases": phases, "coverage": coverage}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--workspace")
    arguments = parser.parse_args()
    if arguments.workspace:
        os.environ["GLOSSATOR_WORKSPACE"] = arguments.workspace
    parts[arguments.part](Path(os.environ["GLOSSATOR_TEST_DATA"]))
