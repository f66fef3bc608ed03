"""The sets of memories and questions on which recall is fitted and measured."""

import json
import re
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from memctl.model.terms import content_terms

DATA = Path(__file__).with_name("data")
_TURN_ID = re.compile(r"D\d+:\d+")


class Question(NamedTuple):
    query: str
    evidence: frozenset


class Case(NamedTuple):
    """One store. `covers` gives, for each memory's `external_id`, the evidence that finding it counts for."""

    memories: list
    covers: dict
    questions: list

    def recall(self, question, external_ids):
        found = set().union(*(self.covers.get(each, ()) for each in external_ids))
        return len(found & question.evidence) / len(question.evidence)


def conversations(path):
    return json.loads(Path(path).read_text("utf-8"))


def turns_case(conversation):
    memories = [
        {"text": _shown(turn), "external_id": turn["dia_id"], "speaker": turn["speaker"], **fields}
        for turn, fields in _turns(conversation)
    ]
    covers = {memory["external_id"]: {memory["external_id"]} for memory in memories}
    return Case(memories, covers, [question for question, _ in _questions(conversation)])


def messages_case(conversation):
    """The same talk as people type it: each sentence a message, so that one person sends several in a row.

    Of an evidence turn, the message that shares most with the question and its answer is the evidence.
    """
    memories, sentences = [], {}
    for turn, fields in _turns(conversation):
        said = _shown(turn).removeprefix(f"{turn['speaker']}: ")
        for index, sentence in enumerate(re.split(r"(?<=[.!?]) +(?=[A-Z\[])", said)):
            name = f"{turn['dia_id']}.{index}"
            sentences.setdefault(turn["dia_id"], {})[name] = set(content_terms(sentence))
            text = f"{turn['speaker']}: {sentence}"
            memories.append({"text": text, "external_id": name, "speaker": turn["speaker"], **fields})
    questions = []
    for question, answer in _questions(conversation):
        wanted = set(content_terms(f"{question.query} {answer}"))
        evidence = frozenset(
            max(sentences[turn].items(), key=lambda each: (len(each[1] & wanted), len(each[1])))[0]
            for turn in question.evidence & sentences.keys()
        )
        questions += [Question(question.query, evidence)] if evidence else []
    return Case(memories, {each["external_id"]: {each["external_id"]} for each in memories}, questions)


def facts_case(conversation):
    memories, covers = [], {}
    for name, by_speaker in conversation["observation"].items():
        created_at = _time_of(conversation, name.removesuffix("_observation"))
        for text, *cited in (entry for entries in by_speaker.values() for entry in entries):
            external_id = f"fact-{len(memories)}"
            covers[external_id] = set(_TURN_ID.findall(str(cited)))
            memories.append({"text": text, "external_id": external_id, "created_at": created_at})
    cited = set().union(*covers.values())
    questions = [Question(each.query, each.evidence & cited) for each, _ in _questions(conversation)]
    return Case(memories, covers, [each for each in questions if each.evidence])


CONVERSATION_CASES = {"turns": turns_case, "messages": messages_case, "facts": facts_case}


def facts_in(path):
    """Each line of the file has a fact's `text`, and a `query` or several `questions` that it answers."""
    return [json.loads(line) for line in Path(path).read_text("utf-8").splitlines()]


def everyday_case(path, others):
    facts = facts_in(path)
    memories = [{"text": fact["text"], "external_id": f"fact-{n}"} for n, fact in enumerate(facts)]
    questions = [
        Question(query, frozenset([f"fact-{n}"]))
        for n, fact in enumerate(facts)
        for query in fact.get("questions") or [fact["query"]]
    ]
    covers = {memory["external_id"]: {memory["external_id"]} for memory in memories}
    memories += [{"text": text, "external_id": f"other-{n}"} for n, text in enumerate(others)]
    return Case(memories, covers, questions)


def exchanges_case(path):
    """Terse replies, which make sense only with the question before them. In a `query`, {} is who replied."""
    memories, questions = [], []
    for n, exchange in enumerate(facts_in(path)):
        speakers = ("Wren", "Idris") if n % 3 else ("Idris", "Wren")
        for speaker, part in zip(speakers, ("asked", "reply"), strict=True):
            text = f"{speaker}: {exchange[part]}" if n // 5 % 2 else exchange[part]
            fields = {
                "speaker": speaker,
                "session": f"exchanges-{n // 5}",
                "created_at": "2023-06-01T00:00:00Z",
            }
            memories.append({"text": text, "external_id": f"{part}-{n}", **fields})
        questions.append(Question(exchange["query"].format(speakers[1]), frozenset([f"reply-{n}"])))
    return Case(memories, {each["external_id"]: {each["external_id"]} for each in memories}, questions)


def unrelated_prompts(name="unrelated-prompts.txt"):
    return (DATA / name).read_text("utf-8").splitlines()


def _turns(conversation):
    for name, turns in conversation["conversation"].items():
        if re.fullmatch(r"session_\d+", name):
            for turn in turns:
                yield turn, {"session": name, "created_at": _time_of(conversation, name)}


def _shown(turn):
    caption = f" [image: {turn['blip_caption']}]" if turn.get("blip_caption") else ""
    return f"{turn['speaker']}: {turn['text']}{caption}"


def _time_of(conversation, session):
    written = conversation["conversation"][f"{session}_date_time"]
    return datetime.strptime(written, "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC).isoformat()


def _questions(conversation):
    for each in conversation["qa"]:
        evidence = frozenset(_TURN_ID.findall(" ".join(each["evidence"])))
        if each["category"] <= 4 and evidence:
            yield Question(each["question"], evidence), each["answer"]
