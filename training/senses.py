"""Writes libs/pii/assets/word-senses.bin: for each word, a bit for each kind of list that holds it."""

from collections import defaultdict

import dictionaries
from documents import WORD
from lexicon import hash_of, key_of, write_bytes_by_hash
from people import terms
from values import namesakes


def with_plurals(entries):
    words = [entry for entry in entries if entry.isalpha()]
    return words + [word + "s" for word in words]


def words_in(*lists):
    return [word for entries in lists for entry in entries for word in WORD.findall(entry) if len(word) > 2]


def lists():
    """In the order of their bits."""
    things = [
        entry for kind in ("animal", "artifact", "food", "plant", "substance") for entry in dictionaries.wordnet(kind)
    ]
    everyday = with_plurals(dictionaries.wordnet())
    known = set(everyday)

    def coined(*entries):
        return [word for word in words_in(*entries) if word.lower() not in known]

    return [
        everyday + dictionaries.spelling_words(),
        dictionaries.medical_words() + coined(terms("en", "drug"), terms("en", "shorthand"), terms("en", "lab")),
        with_plurals(things) + coined(terms("en", "dish")),
        with_plurals(dictionaries.wordnet("role")),
        [each for each in dictionaries.brands() + terms("en", "software") if each.isalpha()]
        + coined(dictionaries.commands(), *(terms("en", name) for name in ("software", "product", "service"))),
        dictionaries.medical_namesakes() + namesakes(),
        dictionaries.given_names(),
        dictionaries.family_names(),
    ]


if __name__ == "__main__":
    senses = defaultdict(int)
    for bit, words in enumerate(lists()):
        for word in words:
            senses[hash_of(key_of(word))] |= 1 << bit
    write_bytes_by_hash("word-senses.bin", senses)
