"""Mixes all sources into shards, varied as people and scanners vary text. Writes WORK/shards/NUMBER.bin."""

import json
import random
import subprocess
import sys
from functools import cache
from random import choice

import regex
from faker import Faker

import dictionaries
import documents
import people
import templates
import values
from documents import LANGUAGES, NAMES, PROJECT, SPACELESS, WORK
from people import pick, sometimes

SHARD_CHARACTERS = 16_000_000
OTHERS = [language for language in LANGUAGES if language != "en"]
# Percentages of a shard. A source is a maker and a language, or files by their folder, language and names.
SHARES = {
    (templates.working_text, "en"): 20,
    **{(templates.working_text, language): 1.5 for language in OTHERS},
    (templates.record, "en"): 2.5,
    **{(templates.record, language): 0.3 for language in OTHERS},
    (templates.command, "en"): 1,
    "conversations/en-ubuntu": 4,
    "conversations/en-assistant": 1,
    "annotated/en-broad-twitter wnut17": 7,
    "taught/en-web": 5,
    "taught/en-varied": 8,
    "taught/en-gap wikisplit": 3,
    "taught/en-bookings chats sums": 2.5,
    "taught/en-clinic clinic-visits": 2.5,
    # Not German, in which WikiANN takes many nouns for names.
    **{f"annotated/{language}-wikiann": 0.6 for language in ("en", "fr", "nl", "pt")},
    "annotated/de-mobie": 1,
    "annotated/pt-bosque": 3,
    "annotated/ru-factrueval": 1.6,
    "annotated/ja-gsd kyoto stockmark": 8,
    "annotated/zh-gsd weibo": 4,
    "taught/zh-*": 3,
    **{f"taught/{language}-*": 1.5 for language in ("es", "fr", "nl", "pt")},
    **{f"taught/{language}-*": 2.5 for language in ("it", "pl")},
    "taught/ru-*": 4,
    "taught/de-gsd": 1.6,
    "taught/de-rulings": 1.2,
    "harmless/de-handbook": 0.8,
    "harmless/en-code": 4,
    "harmless/en-logs": 2,
    "harmless/en-references": 2.5,
    "harmless/en-manuals commands messages handbook": 2,
    "harmless/en-contracts": 0.7,
    **{f"harmless/{language}-*": 0.08 for language in OTHERS},
}
# A character of Chinese or Japanese is a token, as about four of other languages' are.
SPACELESS_WEIGHT = 4
MISREADINGS = [pair.split(">") for pair in "l>1 i>l o>0 O>0 m>rn rn>m e>c S>5 I>l h>b n>u a>o t>f B>8".split()]
PLAIN_WORD = regex.compile(r"(?<![\w⟨])\p{Lu}?\p{Ll}{4,}\b")
ANY_WORD = regex.compile(r"\p{L}{3,}")


@cache
def documents_in(pattern):
    prefix, names = pattern.split("-", 1)
    rows = [
        row
        for name in names.split()
        for path in sorted(WORK.glob(f"{prefix}-{name}.jsonl"))
        for row in documents.read(path)
    ]
    # Most of WikiANN is titles with no sentence around them.
    return [
        row
        for row in rows
        if names != "wikiann" or sum(len(text) for text, label in row["pieces"] if label == "O") > 30
    ]


def corrected(piece):
    """The tagger that labelled it took some drugs and everyday words for names."""
    text, _, *chance = piece
    return [text, "O"] if text.lower() in dictionaries.no_ones_words() and min(chance, default=1) < 0.9 else piece


def swapped(piece, language):
    text, label, *chance = piece
    if label == "USERNAME|PERSON":
        return pick([people.first(language).lower(), label], [values.handle(language), label])
    if label not in NAMES or min(chance, default=1) < 0.9:
        return piece
    is_whole = len(text) > 2 if language in SPACELESS else " " in text
    makers = {"PERSON": people.name if is_whole else pick(people.first, people.last), "LOCATION": people.city}
    value = makers.get(label, people.organization)(language)
    if language in people.CASES and sometimes(0.4):
        value = people.inflected(language, value, pick("gen", "gen", "dat", "acc", "ins", "loc"))
    return [value, label]


def reworded(piece, language, share):
    """Other everyday words, so that a word that the texts lack is not therefore a name."""

    def other(found):
        # Outside German, a capital is too good a sign of a name to be given to just any word.
        if found[0][0].isupper():
            return people.noun(language) if sometimes({"de": 1.5, "en": 0.3}.get(language, 0) * share) else found[0]
        return people.everyday_word(language).lower() if sometimes(share) else found[0]

    return [PLAIN_WORD.sub(other, piece[0]), "O"] if piece[1] == "O" and language not in SPACELESS else piece


def misread(word):
    slips = [pair for pair in MISREADINGS if pair[0] in word]
    at = random.randrange(1, len(word) - 1)
    typed = word[:at] + pick("", word[at] * 2, choice("aeinrst")) + word[at + 1 :]
    return word.replace(*choice(slips), 1) if slips and sometimes(0.6) else typed


def on_some_words(change, share):
    return lambda text: ANY_WORD.sub(lambda found: change(found[0]) if sometimes(share) else found[0], text)


STYLES = {
    str: 68,
    on_some_words(str.capitalize, 1): 1,
    str.lower: 17,
    on_some_words(str.lower, 0.5): 3,
    str.upper: 3,
    on_some_words(str.upper, 0.15): 2,
    on_some_words(str.capitalize, 0.2): 1,
    on_some_words(misread, 0.1): 3,
    lambda text: regex.sub(" ", lambda _: "\n" if sometimes(0.1) else " ", text): 2,
}


def example(source):
    if isinstance(source, str):
        document = choice(documents_in(source))
        language, pieces = document["language"], document["pieces"]
        if source.endswith("varied"):
            return language, [corrected(piece) for piece in pieces]
        if source.startswith("harmless") and language != "de":
            return language, pieces
        if sometimes(0.5):
            pieces = [swapped(piece, language) for piece in pieces]
        share = 0.1 if sometimes(0.3) else 0
    else:
        language, pieces = source[1], source[0](source[1])
        share = pick(0, 0.05, 0.1, 0.2)
    if share:
        pieces = [reworded(piece, language, share) for piece in pieces]
    (style,) = random.choices(list(STYLES), list(STYLES.values()))
    return language, [[style(text), *label] for text, *label in pieces]


def shard():
    examples = []
    for source, share in SHARES.items():
        left = SHARD_CHARACTERS * share / 100
        while left > 0:
            language, pieces = example(source)
            left -= sum(len(piece[0]) for piece in pieces) * (SPACELESS_WEIGHT if language in SPACELESS else 1)
            examples += [pieces] if pieces else []
    random.shuffle(examples)
    # Sentences stand alone and in texts, also beside other languages.
    while examples:
        pieces = examples.pop()
        while examples and sometimes(0.2):
            pieces = [*pieces, [pick("\n", "\n\n", " " if pieces[-1][0].endswith(".") else "\n"), "O"], *examples.pop()]
        yield [piece for piece in pieces if piece[0]]


if __name__ == "__main__":
    (WORK / "shards").mkdir(exist_ok=True)
    for number in range(int(sys.argv[1])):
        path = WORK / "shards" / f"{number}.bin"
        if not path.exists():
            random.seed(number)
            Faker.seed(number)
            lines = "".join(json.dumps(pieces) + "\n" for pieces in shard())
            partial = path.with_suffix(".partial")
            subprocess.run(
                ["npx", "tsx", "training/featurise.ts", partial], input=lines.encode(), check=True, cwd=PROJECT
            )
            partial.rename(path)
