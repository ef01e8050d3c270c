"""Other tools' exports. The rows here are made up in each tool's shape; tests/tools has two tools write their own."""

import json
import zipfile

import pytest

from glossator import agreement
from ontology.questionnaire import load_questionnaire
from study.agreement.reading import Reader
from study.agreement.settings import Settings
from workspace.errors import GlossatorError

TEXT = "😀😀 the zorp"
ZORP = {"start": 7, "end": 11, "label": "slur"}


@pytest.fixture
def save(tmp_path):
    def write(name, rows):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        path.write_text("".join(json.dumps(row) + "\n" for row in rows) if name.endswith("l") else json.dumps(rows))
        return path

    return write


def read(source, questionnaire=None, **settings):
    reader = Reader(Settings(**settings), questionnaire and load_questionnaire(questionnaire))
    return [
        (each.post, each.annotator, {question: value for question, value in each.values.items() if value is not None})
        for each in reader.responses(source)
    ]


def choice(question, *labels):
    return {"from_name": question, "type": "choices", "value": {"choices": list(labels)}}


def span(question, label, origin):
    return {
        "from_name": question,
        "type": "labels",
        "origin": origin,
        "value": {"start": 7, "end": 11, "labels": [label]},
    }


def test_label_studios_predictions_and_skips_are_not_answers(save):
    ours = [span("glossator-spans", "Glossed", "prediction"), span("words", "Glossed", "prediction-changed")]
    remark = {"from_name": "why", "type": "textarea", "value": {"text": ["because"]}}
    annotations = [
        {"completed_by": 1, "result": [*ours, choice("hate", "yes"), span("words", "slur", "manual"), remark]},
        {"completed_by": {"id": 2}, "result": [choice("hate", "no"), span("words", "slur", "prediction")]},
        {"completed_by": 3, "result": [choice("hate", "no")], "was_cancelled": True},
        {"completed_by": 4, "result": [*ours, {"type": "relation", "from_id": "a"}]},
    ]
    tasks = [{"id": 5, "data": {"post": "007", "text": TEXT}, "annotations": annotations}]
    expected = [("007", "1", {"hate": ["yes"], "words": [ZORP]}), ("007", "2", {"hate": ["no"], "words": []})]
    assert read(save("export.json", tasks)) == read(tasks) == expected
    assert [values for _, _, values in read(tasks, answer=("h*",))] == [{"hate": ["yes"]}, {"hate": ["no"]}]


def test_tasks_with_no_id_are_paired_by_their_text_not_by_the_tools_numbers(save):
    def export(*texts):
        votes = {"a": ("yes", "yes"), "b": ("no", "no")}
        annotations = {
            t: [{"completed_by": n, "result": [choice("q", v)]} for n, v in enumerate(votes[t])] for t in texts
        }
        return [{"id": id, "data": {"text": text}, "annotations": annotations[text]} for id, text in enumerate(texts)]

    before, after = read(export("a", "b", "a")), read(export("b", "a", "a"))
    assert sorted(before) == sorted(after) and len({post for post, _, _ in before}) == 3


def test_an_answer_that_a_changed_answer_hid_is_dropped(save):
    labels = {"offensive": {"no": "no"}, "harm": {"dignity": "dignity"}, "target": {"group": "group"}}
    path = save("annotations.jsonl", [{"instance_id": "1", "user_id": "ann", "labels": labels, "spans": {}}])
    assert read(path, "hate-targets") == [("1", "ann", {"offensive": ["no"]})]


def test_potatos_other_inputs_keep_their_values(tmp_path):
    (path := tmp_path / "annotations.csv").write_text(
        "Instance ID,user_id,harm.slider,rate.tone,why.text_box,kind.a,kind.b\n1,ann,40,low,because, A ,\n"
    )
    assert read(path) == [("1", "ann", {"harm": "40", "rate.tone": "low", "kind": ["a"]})]


def test_doccanos_archives_make_a_before_and_after_study(tmp_path):
    def rows(answers, spans):
        return [
            {"id": n, "text": TEXT, "post": f"p{n}", "cats": cats, "entities": spans if cats else [], "Comments": []}
            for n, cats in enumerate([f"class = {answer}"] if answer else [] for answer in answers)
        ]

    for phase, second in (("before", "hate"), ("after", "neither")):
        files = {
            "admin": [row | {"entities": [[9, 13, "Glossed"]]} for row in rows([""] * 3, [])],
            "ann": rows(["hate", "neither", "hate"], [[9, 13, "words = slur"]]),
            "bob": rows(["hate", second, ""], []),
        }
        with zipfile.ZipFile(tmp_path / f"{phase}.zip", "w") as archive:
            for name, own in files.items():
                archive.writestr(f"{name}.jsonl", "".join(json.dumps(row) + "\n" for row in own))
    found = read(tmp_path / "after.zip")
    assert (len(found), found[0]) == (5, ("p0", "ann", {"class": ["hate"], "words": [ZORP]}))
    result = agreement(sorted(tmp_path.glob("*.zip")), phase=":folder", questionnaire="hate-offensive-neither")
    assert [(each["phase"], each["alpha"]) for each in result["questions"][0]["phases"]] == [
        ("before", 0),
        ("after", 1),
    ]


def test_prodigys_sessions_are_people_and_only_accepted_tasks_count(save):
    task = {"text": TEXT, "post": "7", "_input_hash": 1, "_view_id": "blocks", "accept": ["class = hate"]}
    task["spans"] = [{"start": 7, "end": 11, "label": "Glossed"}]
    rows = [
        task | {"answer": answer, "_annotator_id": f"phase-2-{name}"}
        for name, answer in (("mary-ann", "accept"), ("bob", "ignore"), ("cat", "reject"))
    ]
    assert read(save("phase-2.jsonl", rows)) == [("7", "mary-ann", {"class": ["hate"]})]
    marked = rows[0] | {"_view_id": "spans_manual", "accept": [], "spans": [*task["spans"], ZORP]}
    assert read(save("phase-2.jsonl", [marked])) == [("7", "mary-ann", {"spans": [ZORP]})]
    binary = {"text": TEXT, "meta": {"id": 7}, "label": "HATE", "answer": "reject", "_task_hash": 2}
    assert read(save("bob.jsonl", [binary])) == [("7", "bob", {"HATE": "reject"})]


def test_udts_spans_are_converted_and_its_rounded_ids_distrusted(save):
    entities = {"entities": [{"start": 9, "end": 13, "label": "slur"}]}
    samples = [{"custom_id": 1272573718628388900, "document": TEXT + end, "annotation": entities} for end in "!?"]
    one, other = read(save("ann.udt.json", {"interface": {}, "samples": [*samples, {"document": "unanswered"}]}))
    assert one[0] != other[0] and one[1:] == other[1:] == ("ann.udt", {"annotation": [ZORP]})


@pytest.mark.real
def test_a_real_udt_export_agrees_with_itself_in_any_order(data, save):
    path = data / "dutch/export.udt.json"
    export = json.loads(path.read_text(encoding="utf-8"))
    assert len({post for post, _, _ in read(path)}) == 500
    export["samples"].sort(key=lambda sample: sample["document"])
    assert agreement([path, save("bob.json", export)], resamples=0)["questions"][0]["phases"][0]["alpha"] == 1


@pytest.mark.parametrize(
    ("name", "rows", "cause"),
    [
        ("a.json", [{"data": {}, "annotations": [{"result": []}]}], "not as Label Studio writes it .it lacks 'comp"),
        ("a.json", [{"data": 1, "annotations": []}], "not as Label Studio writes it"),
        ("a.json", [{"data": {}, "annotations": []}], "no answers"),
        ("all.jsonl", [{"id": 1, "text": "a", "label": ["x"], "Comments": []}], "shares annotations"),
        ("a.zip", [], "Cannot unpack"),
    ],
)
def test_an_export_that_cannot_be_used_names_the_cause(save, name, rows, cause):
    with pytest.raises(GlossatorError, match=cause):
        agreement(save(name, rows))
