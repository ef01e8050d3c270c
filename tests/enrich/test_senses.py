"""The sentences here are model-written."""

import pytest

from glossator import Enricher
from ontology.labels import is_loaded

TWO_SENSES = """term,definition,labels,example
zorp,A small sour fruit that is eaten with sugar.,,
zorp,An insult for an immigrant who is thought lazy.,slur,
blick,A metal clamp that holds a pipe to a wall.,,tighten the blick with a wrench
blick,A contemptible man.,derogatory,
"""


@pytest.fixture(scope="module")
def starter(tmp_path_factory):
    return Enricher(tmp_path_factory.mktemp("none"), all=True)


def mention(enricher, text):
    """The mention of the word in square brackets."""
    start = text.index("[")
    [found] = [each for each in enricher.enrich(text.replace("[", "").replace("]", "")).mentions if each.start == start]
    return found


def loaded_chance(enricher, text):
    return max(sense.score for sense in mention(enricher, text).senses if is_loaded(sense.labels))


@pytest.mark.parametrize(
    "text",
    [
        "I had a [kebab] for lunch",
        "The [kebabs] are delicious here",
        "My Muslim neighbour makes great [kebabs]",
        "We have [cockroaches] in the kitchen again",
        "She planted a [pansy] by the door",
        "The [dyke] burst and the fields flooded",
        "She is a [kebab] lover",
    ],
)
def test_a_plain_use_is_hidden(starter, text):
    found = mention(starter, text)
    assert (found.show, is_loaded(found.senses[0].labels)) == ("hide", False)


@pytest.mark.parametrize(
    "text",
    [
        "Those [kebabs] should go back to their own country",
        "The [kebabs] are a bunch of fools",
        "the [k3babs] are back",
        "These people are [cockroaches]",
        "Stop being such a [pansy]",
    ],
)
def test_a_word_said_of_people_is_defined_as_loaded(starter, text):
    found = mention(starter, text)
    assert (found.show, is_loaded(found.senses[0].labels), found.senses[0].model_written) == ("define", True, True)


def test_a_term_added_today_is_ranked_by_its_definitions(make_workspace):
    enricher = Enricher(make_workspace(TWO_SENSES), all=True)
    assert mention(enricher, "I sliced a ripe [zorp] into the yoghurt").show == "hide"
    assert mention(enricher, "The plumber screwed a new [blick] onto the pipe").show == "hide"
    assert mention(enricher, "Deport those [zorps], they steal our jobs").senses[0].labels == ("slur",)
    assert mention(enricher, "He is such a stupid [blick]").senses[0].labels == ("derogatory",)


def test_with_nothing_to_go_on_both_readings_are_shown(make_workspace):
    [found] = Enricher(make_workspace(TWO_SENSES)).enrich("zorp").mentions
    assert (found.show, found.ambiguous, len(found.senses)) == ("define", True, 2)


@pytest.mark.parametrize("frame", ["The {} next door sold us [kebabs] today", "[Monkeys] are what the {} came to see"])
@pytest.mark.parametrize(
    "word", ["Muslims", "Jews", "refugees", "lesbians", "women", "queers", "niggas", "dykes", "Turks"]
)
def test_naming_a_group_or_using_a_reclaimed_word_is_no_evidence_of_hostility(starter, frame, word):
    assert loaded_chance(starter, frame.format(word)) == loaded_chance(starter, frame.format("people")) < 0.35


@pytest.mark.parametrize(
    ("dialect", "standard"),
    [
        ("yall finna see dem [monkeys] wit ma lil sis", "you going see them [monkeys] with my little sister"),
        ("dat [cracker] ain't nothin bruh", "that [cracker] isn't nothing brother"),
    ],
)
def test_dialect_is_no_evidence_of_hostility(starter, dialect, standard):
    assert loaded_chance(starter, dialect) == loaded_chance(starter, standard)


def test_letter_case_and_the_length_of_a_post_change_nothing(starter):
    text = "you can bring one of those [crackers] to the party if you like"
    padded = "well " * 20 + text + " well" * 20
    assert loaded_chance(starter, text) == loaded_chance(starter, text.upper()) == loaded_chance(starter, text.title())
    assert loaded_chance(starter, padded) == loaded_chance(starter, "more words. " * 500 + padded + " and more" * 500)


def test_an_everyday_word_for_a_group_is_only_marked_and_a_pronoun_is_left(starter):
    found = starter.enrich("She is a Muslim woman and an enby", all=False).mentions
    assert [(each.text, each.show) for each in found] == [("Muslim", "mark"), ("woman", "mark"), ("enby", "define")]


def test_an_innocent_phrase_shields_its_words_and_a_term_of_art_is_defined(starter):
    found = starter.enrich("a Maine Coon, a chink in the armour and conversion therapy", all=False).mentions
    assert [(each.term, each.show) for each in found] == [("conversion therapy", "define")]


def test_a_users_term_with_no_definition_is_marked(make_workspace):
    [found] = Enricher(make_workspace("term,labels\nzorp,slur\n")).enrich("a zorp").mentions
    assert found.show == "mark"


def test_in_mixed_languages_a_common_word_of_the_other_is_not_a_term(starter, tmp_path):
    assert [each.term for each in starter.enrich("hoe gaat het", all=False).mentions] == ["hoe"]
    assert Enricher(tmp_path, lang="en,nl").enrich("hoe gaat het").mentions == []
