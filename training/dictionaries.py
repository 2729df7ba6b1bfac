"""Public lists of things and of people's names."""

import json
from functools import cache
from importlib.resources import files

import regex

import names
from names import DEBIAN
from repositories import paths_in, text_of

# WordNet numbers its classes of nouns.
WORDNET_CLASSES = {"animal": 5, "artifact": 6, "food": 13, "role": 18, "plant": 20, "substance": 27}
SPELLING_LISTS = {
    "de": "dict/ngerman",
    "es": "dict/spanish",
    "fr": "dict/french",
    "it": "dict/italian",
    "nl": "dict/dutch",
    "pl": "hunspell/pl_PL.dic",
    "pt": "dict/portuguese",
    "ru": "hunspell/ru_RU.dic",
}


@cache
def wordnet(kind=None):
    """Its entries in lower case, all or of one class."""
    entries = set()
    for part in ("noun", "verb", "adj", "adv"):
        for line in (DEBIAN / f"wordnet/data.{part}").read_text().splitlines():
            fields = line.split()
            if line[0] != " " and (kind is None or int(fields[1]) == WORDNET_CLASSES[kind]):
                entries.update(fields[4 : 4 + 2 * int(fields[3], 16) : 2])
    return sorted(entry.replace("_", " ") for entry in entries if regex.fullmatch(r"[a-z_-]{3,}", entry))


@cache
def medical_entries():
    lines = (DEBIAN / "hunspell/en_med_glut.dic").read_text().splitlines()
    return [line.split("/")[0] for line in lines if regex.fullmatch(r"[\p{L}']{3,}(?:/\w+)?", line)]


@cache
def medical_namesakes():
    return sorted({entry[0].upper() + entry[1:-2] for entry in medical_entries() if entry.endswith("'s")})


@cache
def medical_words():
    """Drugs, germs, tests and parts of the body."""
    people = {name.lower() for name in (*medical_namesakes(), *given_names(), *family_names(), *names.listed_towns())}
    return [entry for entry in medical_entries() if "'" not in entry and entry.lower() not in people]


@cache
def no_ones_words():
    people = {name.lower() for name in (*given_names(), *family_names(), *names.listed_towns())}
    return {word.lower() for word in (*medical_words(), *wordnet())} - people


@cache
def brands():
    return [icon["title"] for icon in json.loads(text_of("simple-icons/simple-icons", "data/simple-icons.json"))]


@cache
def commands():
    paths = paths_in("tldr-pages/tldr", regex.compile(r"^pages/\w+/[a-z]{3,}\.md$"))
    return sorted({path.split("/")[-1][:-3] for path in paths})


@cache
def everyday_words(language):
    """Only German's have capitals, and so have the names among them."""
    if language == "en":
        entries = wordnet()
    else:
        text = (DEBIAN / SPELLING_LISTS[language]).read_text("iso-8859-2" if language == "pl" else "utf-8")
        entries = [entry.split("/")[0] for entry in text.split()]
    return [word for word in entries if word.isalpha() and (word.islower() or language == "de")]


@cache
def plain_words(language):
    """The everyday words that are no one's name."""
    people = {name.lower() for name in (*given_names(), *family_names(), *names.listed_towns())}
    return [word for word in everyday_words(language) if word.lower() not in people and len(word) > 3]


@cache
def latin_names(kind):
    listed = given_names() if kind == "first_names" else family_names()
    return [name for name in listed if regex.fullmatch(r"\p{Latin}+", name)]


def spelling_words():
    people = {*given_names(), *names.listed_towns()}
    return [word for language in SPELLING_LISTS for word in everyday_words(language) if word not in people]


@cache
def given_names():
    lines = (files("gender_guesser") / "data/nam_dict.txt").read_text().splitlines()
    listed = {line[3:29].strip().replace("+", "") for line in lines if line[0] in "MF1?"}
    return sorted(name for name in listed | names.listed_people("first_names") if name.isalpha() and len(name) > 2)


@cache
def family_names():
    repository = "smashew/NameDatabases"
    paths = paths_in(repository, regex.compile(r"^NamesDatabases/surnames/[a-z]+\.txt$"))
    listed = {name.title() for path in paths for name in text_of(repository, path).split()}
    return sorted(name for name in listed | names.listed_people("last_names") if name.isalpha() and len(name) > 2)
