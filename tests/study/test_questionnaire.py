import msgspec
import pytest

from ontology.labels import LABELS
from ontology.questionnaire import QuestionnaireError, load_questionnaire, parse_questionnaire, shipped
from ontology.targets import targets


def by_id(name):
    return {question.id: question for question in load_questionnaire(name).questions}


@pytest.mark.parametrize("name", ["extreme-narratives", "gender-sexuality", "hate-offensive-neither", "hate-targets"])
def test_shipped_questionnaires_load_and_survive_json(name):
    questionnaire = load_questionnaire(name)
    assert name in shipped()
    assert parse_questionnaire(msgspec.json.decode(msgspec.json.encode(questionnaire))) == questionnaire
    cues = {cue for question in questionnaire.questions for option in question.options for cue in option.follows}
    assert cues <= {*LABELS, *targets(), "loaded", "plain"}


def test_the_schemes_are_whole():
    narratives = by_id("extreme-narratives")
    assert len(narratives["in-group"].options) == len(narratives["out-group"].options) == 30
    assert sum(len(narratives[f"{field}-topic"].options) for field in ("nation", "gender", "science")) == 21
    assert narratives["tone"].option_ids == ("-3", "-2", "-1", "0", "1")
    kept = {question.id for question in load_questionnaire("extreme-narratives").without_optional().questions}
    assert set(narratives) - kept == set("jealousy sadness attempt helper plan superiority image link".split())
    assert len(by_id("hate-targets")["grounds"].options) == 16


def test_conditions_chain():
    questionnaire = load_questionnaire("hate-targets")
    stale = {"offensive": ["no"], "harm": ["violence"], "target": ["group"]}
    assert [question.id for question in questionnaire.asked(stale)] == ["offensive"]
    assert set(questionnaire.problems(stale)) == {"harm", "target"}
    assert list(questionnaire.problems(stale | {"offensive": ["yes"]})) == ["grounds"]
    assert not questionnaire.problems(stale | {"offensive": ["yes"], "grounds": ["caste", "region"]})


@pytest.mark.parametrize(
    ("question", "answer", "problem"),
    [
        ("gender", ["women", "unclear"], "cannot be chosen with"),
        ("gender", ["zorp"], "not one of"),
        ("hate", ["yes", "no"], "Choose one"),
        ("gender-words", [], "needs an answer"),
    ],
)
def test_bad_answers_are_explained(question, answer, problem):
    assert problem in by_id("gender-sexuality")[question].problem(answer)


START = 'format = 1\ntitle = "T"\n'
ONE = '[[questions]]\nid = "a"\ntext = "A?"\ntype = "single"\n'
GOOD = ONE + 'options = ["x", "y"]\n'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('title = "T"\n' + GOOD, "format = 1"),
        ('format = 2\ntitle = "T"\n' + GOOD, "it has 2"),
        (START, "no \\[\\[questions"),
        (START + GOOD + GOOD, "two questions"),
        (START + ONE + 'options = ["x"]', "two options"),
        (START + ONE + 'options = ["x", "X"]', "twice"),
        (START + ONE + 'options = "nowhere"', "no list"),
        (START + GOOD + "colour = 1", "colour"),
        (START + GOOD + 'when = { question = "a", any_of = ["x"] }', "come before"),
        (START + GOOD + GOOD.replace('"a"', '"b"') + 'when = { question = "a", any_of = ["z"] }', "x, y"),
        (START + "[[questions", "not TOML"),
    ],
)
def test_a_faulty_file_names_the_cause(tmp_path, text, cause):
    (tmp_path / "q.toml").write_text(text)
    with pytest.raises(QuestionnaireError, match=cause):
        load_questionnaire(tmp_path / "q.toml")
