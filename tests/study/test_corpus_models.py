import csv
import json
import random
import subprocess
import sys

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score

from study.corpus.active import sample_disagreements, sample_unsure
from study.corpus.baseline import baseline
from study.corpus.duplicates import wording
from study.corpus.emotions import emotion_scores
from study.corpus.features import text_features
from study.corpus.models import assign_folds
from study.corpus.phases import compare_phases, read_labellings
from study.corpus.rows import Corpus
from study.corpus.scores import estimate, macro_f1
from workspace.errors import GlossatorError


def chatter(chance, words=12):
    return " ".join("".join(chance.choices("bdkmnaeiu", k=5)) for _ in range(words))


def telling(count=80):
    chance = random.Random(0)
    return [
        (f"{chatter(chance, 4)} {'zorp' if n % 4 == 0 else 'lamp'}", "hate" if n % 4 == 0 else "fine")
        for n in range(count)
    ]


@pytest.fixture
def corpus(tmp_path):
    def make(rows):
        with (tmp_path / "posts.csv").open("w", newline="") as file:
            csv.writer(file).writerows([("text", "label"), *rows])
        return Corpus([str(tmp_path / "posts.csv")], wanted={"label": "--label-column"})

    return make


def test_the_json_and_its_constant(run, corpus, zorp):
    (path,) = corpus([*telling(), ("unlabelled", "NA")]).paths
    command = "corpus", "baseline", path, "--text-column", "text", "--label-column", "label", "--format", "json"
    result = json.loads(run(*command, workspace=zorp).stdout)
    assert (result["metric"], result["constant"]) == ("macro_f1", pytest.approx(120 / 140 / 2))
    assert [model["name"] for model in result["models"]] == ["svm: text", "svm: graph", "svm: text + graph"]
    for model in result["models"]:
        assert model["interval"][0] <= model["score"] <= model["interval"][1] <= 1
        assert model["over_constant"]["finding"] == "better"
    assert result["models"][1]["confusion"] == [[60, 0], [0, 20]]
    assert result["information_gain"][0]["bits"] == pytest.approx(0.811, abs=0.001)
    assert result["notes"] == ["Left out posts with no label: 1."]


def test_retweets_cannot_teach_random_labels(corpus, zorp):
    chance, rows = random.Random(1), []
    for _ in range(100):
        text, label = chatter(chance), chance.choice("ab")
        rows += [(text, label), (f"RT @x: {text[:47]}…", label), (f"{text} so true", label)]
    result = baseline(corpus(rows), "label", zorp)
    assert result["distinct_posts"] == 100
    assert result["models"][0]["score"] < 0.65
    assert result["models"][0]["interval"][1] - result["models"][0]["interval"][0] > 0.25  # as for 100 posts, not 300
    assert result == baseline(corpus(rows[::-1]), "label", zorp)


def test_a_folds_features_are_those_of_its_training_posts_alone(corpus):
    posts = list(corpus(telling()))
    train, texts = np.arange(80) < 50, [post.post.text for post in posts]
    alone = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), preprocessor=wording, min_df=2, sublinear_tf=True)
    assert np.allclose(
        text_features(posts)[0].weighed(train).toarray(), alone.fit(texts[:50]).transform(texts).toarray()
    )


@pytest.mark.parametrize("seed", range(5))
def test_folds_are_stratified_and_keep_families_whole(seed):
    chance = np.random.default_rng(seed)
    kin = np.unique(chance.integers(200, size=300), return_inverse=True)[1]
    labels = kin % 7 // 3
    folds = assign_folds(kin, labels, seed)
    assert len(set(zip(kin, folds, strict=True))) == kin.max() + 1
    assert all(np.ptp(np.bincount(folds[labels == label], minlength=5)) <= 1 for label in range(3))
    guesses = chance.integers(3, size=300)
    assert estimate([macro_f1(labels, guesses, kin)], 0)[0].value == pytest.approx(
        f1_score(labels, guesses, average="macro")
    )


def test_regression_is_set_beside_the_median(corpus, zorp):
    rows = [(text, "7,5" if label == "hate" else "-2.5") for text, label in telling(40)]
    result = baseline(corpus(rows), "label", zorp, regression=True)
    assert (result["metric"], result["constant"], result["constant_guess"]) == ("mae", 2.5, -2.5)
    scores = {model["name"]: model["score"] for model in result["models"]}
    assert len(scores) == 15 and scores["lasso: graph"] < 0.5


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        ([], {}, "two labels"),
        ([], {"regression": True}, "nothing to learn"),
        (telling(10), {}, "20 distinct"),
        (telling(), {"regression": True}, "should hold a number"),
        ([(text, number) for number, (text, _) in enumerate(telling())], {}, "--regression"),
    ],
)
def test_unfit_labels_are_refused(corpus, zorp, rows, options, cause):
    with pytest.raises(GlossatorError, match=cause):
        baseline(corpus(rows), "label", zorp, **options)


@pytest.mark.parametrize(
    "lexicon",
    [
        "lamp\tjoy\t0.5\nlamp\tanger\t0\nstorm\tanger\t1\n",
        "term,score,AffectDimension\nlamp,0.5,joy\nstorm,1,anger\n",
        "Word;Anger;Joy;note\nlamp;0;0,5;x\nStorm;1;;y\n",
    ],
)
def test_emotion_lexicons_in_their_usual_shapes(corpus, zorp, tmp_path, lexicon):
    (path := tmp_path / "emotions.txt").write_text(lexicon)
    assert list(emotion_scores(corpus([("lamps, a lamp and a storm", "a")]), path, zorp, [])) == [
        {"joy": 1, "anger": 1}
    ]


def test_emotions_are_a_kind_of_feature(corpus, zorp, tmp_path):
    (path := tmp_path / "emotions.csv").write_text("word,joy\nlamp,1\n")
    result = baseline(corpus(telling()), "label", zorp, emotion_lexicons=[path])
    assert {model["name"]: model["score"] for model in result["models"]}["svm: emotion"] == 1
    assert result["information_gain"][0] == {
        "features": "emotion",
        "name": "emotions.csv: joy",
        "bits": pytest.approx(0.8113, 0.001),
    }


def test_active_learning_finds_the_wrong_label_and_the_unclear_post(corpus):
    rows = [*telling(), ("a zorp zorp", "fine")]
    assert sample_disagreements(corpus(rows), "label", 1).rows[0]["text"] == "a zorp zorp"
    pool = [("zorp zorp", ""), ("lamp lamp", ""), ("zorp or lamp", ""), (rows[0][0], "")]
    chosen = [row["text"] for row in sample_unsure(corpus(telling() + pool), "label", 9).rows]
    assert chosen[0] == "zorp or lamp" and len(chosen) == 3


def test_cleaner_labels_of_a_later_phase_are_seen_to_be_better(corpus, zorp, tmp_path):
    rows, chance = telling(400), random.Random(0)
    lines = ["post,phase,question,majority,tied,dawid_skene"]
    for post, (_, label) in enumerate(rows, 1):
        lines.append(f"{post},before,q,{chance.choice(['hate', 'fine']) if post % 3 else label},,")
        lines.append(f"{post},after,q,,fine;hate,{label}")
    (tmp_path / "labels.csv").write_text("\n".join(lines))
    result = compare_phases(corpus(rows), read_labellings(tmp_path / "labels.csv", "Q"), zorp)
    first = result["comparisons"][0]
    assert (first["name"], first["against"]) == ("svm: text, phase after", "svm: text, phase before")
    assert first["finding"] == "better" and result["posts"] == 400


def test_a_missing_extra_is_one_line(corpus):
    code = "import sys; sys.modules['sklearn'] = None; from glossator.cli import main; main()"
    command = [sys.executable, "-c", code, "corpus", "baseline", *corpus([]).paths, "--label-column", "label"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stderr == "Error: This needs scikit-learn: run `pip install '.[baselines]'`.\n"


@pytest.mark.real
def test_the_dutch_tweets(run, data):
    options = "--text-column", "unprocessed", "--label-column", "annotation", "--format", "json"
    result = json.loads(run("corpus", "baseline", data / "dutch/tweets-all.csv", *options).stdout)
    assert result["models"][0]["score"] >= 0.68


def test_written_labels_are_read_back_for_ids_that_look_like_formulas(run, tmp_path):
    rows = "".join(f"-x1,{who},{phase},+\n" for who in "ab" for phase in ("before", "after"))
    (tmp_path / "answers.csv").write_text(f"post,annotator,phase,answer\n{rows}")
    run("study", "agreement", tmp_path / "answers.csv", "--phase", "phase", "--labels", tmp_path / "labels.csv")
    assert read_labellings(tmp_path / "labels.csv", "answer") == {"before": {"-x1": "+"}, "after": {"-x1": "+"}}
