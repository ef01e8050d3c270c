"""A study's answers, put through the agreement analysis."""

from collections import Counter

from study.agreement.analysis import analyse
from study.agreement.answers import Response, collect
from study.agreement.dataset import Dataset, Json, prepare
from study.agreement.posts import PostFacts, term_key
from study.agreement.settings import Settings
from study.collect.records import Records, read_records
from study.collect.store import Study
from study.collect.treatments import Frozen
from study.design.model import Design
from workspace.errors import GlossatorError

_LEFT_OUT = {
    "excluded": "by people who failed the checks",
    "replaced": "by people who abandoned the first phase and were replaced",
    "gold": "to gold posts",
    "extra": "that were added for disputed posts",
}


def report(study: Study, resamples: int | None = None) -> Json:
    records = read_records(study)
    result = analyse(dataset(records, "counted", resamples=resamples))
    statuses, notes = Counter(map(records.status, records.answers)), result["notes"]
    notes += [f"Left out {statuses[status]:,} answers {why}." for status, why in _LEFT_OUT.items() if statuses[status]]
    if len(study.design.groups) > 1 and not all(records.groups.values()):
        notes.append(f"Groups are not named where that would single out fewer than {study.design.smallest_group}.")
    if busy := sum(person.place is not None and person.state != "done" for person in records.people.values()):
        result["caveats"].append(
            f"{busy:,} annotators have not finished. Stopping a study when its result looks good makes it unreliable."
        )
    about = {"name": study.name, "snapshot": study.snapshot, "simulation": study.simulated}
    return result | {"simulated": study.simulated is not None, "study": about}


def dataset(records: Records, *statuses: str, resamples: int | None = None) -> Dataset:
    design, responses = records.study.design, []
    for answer in records.having(*statuses):
        person, post = records.people[answer.person], records.posts[answer.post].post
        group = records.groups[answer.person]
        responses.append(Response(post.id, person.pseudonym, answer.values, str(answer.phase), group, person.arm))
    if not responses:
        raise GlossatorError(f"The study has no answers yet; `glossator study status {records.study.name}` follows it.")
    # The primary question is reported even if it never came up.
    responses[0].values = {design.primary_question.id: None, **responses[0].values}
    arms = [arm for arm in design.arms if any(response.arm == arm for response in responses)]
    settings = Settings(
        ids="exact",
        primary=design.primary,
        control=design.control if design.control in arms else arms[0],
        target_group=design.target_group if any(each.group == design.target_group for each in responses) else "",
        seed=design.seed,
        resamples=resamples,
    )
    facts = {frozen.post.id: _facts(design, frozen) for frozen in records.posts if frozen.kind == "post"}
    weights = {person.pseudonym: records.work[number].trust for number, person in records.people.items()}
    return prepare(
        collect(responses, ids="exact"),
        settings,
        design.questionnaire,
        posts=facts,
        weights=weights if design.quality.weigh_votes else None,
    )


def _facts(design: Design, frozen: Frozen) -> PostFacts:
    """A leading sense can steer only an arm that was shown one."""
    if "definitions" in design.arms:
        return PostFacts.from_mentions(frozen.post.text, frozen.ranked)
    if design.arms == ("plain",):
        return PostFacts(frozen.post.text)
    mentions = frozen.ranked if "underline" in design.arms else frozen.listed
    return PostFacts(frozen.post.text, frozenset(term_key(mention.term) for mention in mentions))
