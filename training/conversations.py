"""Public chats whose own structure says what is personal in them. Writes WORK/conversations/SOURCE.jsonl."""

import json
import random

import regex

import dictionaries
import documents
from documents import OPEN_QUESTIONS, WORK, from_spans
from harmless import MAY_BE_PERSONAL
from repositories import paths_in, text_of

NICKNAME = regex.compile(r"[\w^`|\[\]-]*\w")
TURNS = [
    "[{time}] <{who}> {said}",
    "<{who}> {said}",
    "{time} < {who}> {said}",
    "[{time}] {who}: {said}",
    "{who}: {said}",
    "{who} — Today at {time}\n{said}",
    "{who}  {time}\n{said}",
    "**{who}**: {said}",
    "{said}",
    "{said}",
]
SLOT_LABELS = {
    r"address": "STREET_ADDRESS",
    r"phone_number": "PHONE_NUMBER",
    r"doctor_name|artist|event_name|dentist_name|stylist_name": "?",
    r"movie_name|song_name|album|car_name|cuisine|genre|category": "O",
    r"date|time": "O|DATE_TIME",
    r"airport|station|venue|event_location|(?:restaurant|theater|hotel|attraction)_name": "LOCATION|ORGANIZATION",
    r"city|location|origin|destination": "LOCATION",
}
# The turns also repeat names that are not marked in them.
CAPITALS_IN_SENTENCE = regex.compile(r"(?<=[\w,] )\p{Lu}\p{L}+")


def with_nicknames(text, speakers, addressed, everyday):
    """An everyday word is someone's nickname only where it is set off from the sentence."""
    spans = []
    for found in NICKNAME.finditer(text):
        word = found[0].lower()
        is_set_off = text[found.end() : found.end() + 1] in ">:,*" or text[found.end() :].startswith((" —", "  "))
        if word in speakers and (is_set_off or word not in everyday) or word in addressed and word not in everyday:
            spans.append((*found.span(), "USERNAME|PERSON"))
    return from_spans("en", text, spans, [*OPEN_QUESTIONS, (MAY_BE_PERSONAL, "?")])


def ubuntu_chats():
    repository = "jkkummerfeld/irc-disentanglement"
    everyday = {*dictionaries.wordnet(), *dictionaries.commands(), *"the you what this that how and ubuntu".split()}
    for path in paths_in(repository, regex.compile(r"^data/train/.*\.ascii\.txt$")):
        turns = regex.findall(r"(?m)^\[(\d\d:\d\d)\] <([^>]+)> (.{1,240})$", text_of(repository, path))
        turns = [turn for turn in turns if turn[1] not in ("ubotu", "ubottu")]
        present = {who.lower() for _, who, _ in turns if len(who) > 3}
        for first in range(0, len(turns), 10):
            shape, some = random.choice(TURNS), turns[first : first + random.randint(1, 5)]
            text = "\n".join(shape.format(time=time, who=who, said=said) for time, who, said in some)
            yield with_nicknames(text, {who.lower() for _, who, _ in some}, present, everyday)


def label_of(slot):
    return next((label for pattern, label in SLOT_LABELS.items() if regex.search(pattern, slot)), "O")


def assistant_turns():
    repository = "google-research-datasets/dstc8-schema-guided-dialogue"
    for number in (1, 13, 25, 49, 61, 97, 109, 121):
        for dialogue in json.loads(text_of(repository, f"train/dialogues_{number:03}.json")):
            for turn in dialogue["turns"]:
                slots = [slot for frame in turn["frames"] for slot in frame["slots"]]
                spans = [(slot["start"], slot["exclusive_end"], label_of(slot["slot"])) for slot in slots]
                if spans:
                    yield from_spans("en", turn["utterance"], spans, [(CAPITALS_IN_SENTENCE, "?")])


SOURCES = {"en-ubuntu": ubuntu_chats, "en-assistant": assistant_turns}

if __name__ == "__main__":
    documents.write_missing(WORK / "conversations", SOURCES)
