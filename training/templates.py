"""Fills the model-written texts in `texts/`, and makes forms and tables of each language's labels."""

import random
from functools import cache
from random import choice, randint

import regex

from documents import PROJECT, SPACELESS
from people import pick, sometimes, terms
from repositories import git
from values import language_file, piece_for

CHOICE = regex.compile(r"⟦([^⟦⟧]*)⟧")
SLOT = regex.compile(r"⟨([\w:]+)⟩")
# Each of their short texts stands for a whole kind of mistake, so they come more often.
CONTRASTS = ("contrasts", "texting", "accounts", "things")
SLOTS_BY_LABEL = {
    "PERSON": "name name inverted first last",
    "ORGANIZATION": "org",
    "LOCATION": "city city region country",
    "STREET_ADDRESS": "street address",
    "POSTAL_CODE": "postcode",
    "DATE_OF_BIRTH": "dob",
    "AGE": "age",
    "PHONE_NUMBER": "phone",
    "USERNAME": "user",
    "PASSWORD": "password",
    "PASSWORD/pin": "pin",
    "SECRET": "secret",
    "CREDIT_CARD": "card card last4",
    "CREDIT_CARD/pin": "cvv",
    "CREDIT_CARD/expiry": "expiry",
    "BANK_ACCOUNT": "digits id iban",
    "HEALTHCARE_ID": "id digits",
    "ID_NUMBER": "id digits natid",
}
# What else a label with other uses stands before.
OTHER_VALUES = {
    "PERSON": "product heading department job job ident status status software user user",
    "ORGANIZATION": "department status",
    "LOCATION": "status ident host",
    "STREET_ADDRESS": "ip email hex",
    "USERNAME": "status placeholder",
    "PASSWORD": "status placeholder",
    "SECRET": "placeholder n",
    "BANK_ACCOUNT": "status product",
    "ID_NUMBER": "n status uuid",
}
PLACEHOLDERS = {
    r"(?:\w+_)?(?:user_?(?:name)?|login)\d?": "user",
    r"(?:\w+_)?(?:password|passphrase)": "password",
    r"(?:\w+_)?(?:token|secret|api_key)": "secret",
    r"phone_number": "phone",
    r"path/to/.*": "file",
    r"(?:\w+_)?host(?:name)?": "host",
    r"(?:\w+_)?name": "ident",
}


@cache
def texts_of(language):
    paths = sorted((PROJECT / "training/texts" / language).glob("*.txt"))
    paths += [path for path in paths if path.stem in CONTRASTS] * 4
    return [text.strip("\n") for path in paths for text in path.read_text().split("\n====\n")]


def fill(template, language):
    while CHOICE.search(template):
        template = CHOICE.sub(lambda found: choice(found[1].split("¦")), template)
    parts = SLOT.split(template)
    return [piece_for(part, language) if index % 2 else [part, "O"] for index, part in enumerate(parts) if part]


def field(language):
    """A heading and the slot under it."""
    lists = language_file(language)
    if sometimes(0.55):
        key = choice([key for key in lists if key.rstrip("?") in SLOTS_BY_LABEL] + ["PERSON", "PERSON?", "PERSON?"])
        slots = OTHER_VALUES.get(key[:-1]) if key.endswith("?") and sometimes(0.25) else None
        return choice(lists[key]), choice((slots or SLOTS_BY_LABEL[key.rstrip("?")]).split())
    thing = choice(language_file("en")["things"])
    return pick(
        (choice(lists["impersonal"]), pick("amount", "num", "n", "sku", "status", "big")),
        (
            choice(terms(language, "heading")),
            pick("amount", "num", "status", "product", "department", "job", "heading", "term", "dish", "software"),
        ),
        (
            choice(terms(language, "heading")),
            pick("amount", "n", "status", "product", "name", "city", "date", "email", "serial"),
        ),
        (f"{thing} {pick('id', 'number', 'no')}", pick("num", "big", "sku", "hex", "uuid")),
        (f"{thing} name", pick("product", "heading", "ident", "class", "software")),
        (
            piece_for("ident", "en")[0],
            pick("num", "big", "ident", "class", "status", "name", "product", "version", "drug"),
        ),
    )


def headed(language, count):
    style = pick(str.capitalize, str.capitalize, str.title, str.upper, str.lower, lambda text: text.replace(" ", "_"))
    return [(style(heading), f"⟨{slot}⟩") for heading, slot in (field(language) for _ in range(count))]


def form(language):
    shape = pick(
        "{}: {}",
        "{}: {}",
        "{}:{}",
        "{} : {}",
        "{}\t{}",
        "{}:   {}",
        "{} - {}",
        "{}:\n{}",
        "{}={}",
        '"{}": "{}"',
        "{} = '{}'",
    )
    gap = pick("\n", "\n", "\n", "   ", ", ", "; ", " | ", " ")
    return gap.join(shape.format(*each) for each in headed(language, randint(2, 6)))


def table(language):
    columns, gap = headed(language, randint(2, 6)), pick(",", ";", "\t", " | ", "   ")
    rows = [[heading for heading, _ in columns]] + [[slot for _, slot in columns]] * randint(1, 3)
    return "\n".join(gap.join(row) for row in rows)


def cell(language):
    """As the detector shows the model a cell or a JSON value: after its heading, or alone."""
    if sometimes(0.7):
        return "{}: {}".format(*headed(language, 1)[0])
    harmless = "heading product status department job greeting closing ident class software drug num amount sku term dish setting error file"
    return f"⟨{choice(pick(harmless, 'name name first last inverted org city address street serial').split())}⟩"


def answer(language):
    lists = language_file(language)
    key = choice([key for key in lists if key in SLOTS_BY_LABEL])
    label, slot = choice(lists[key]), f"⟨{choice(SLOTS_BY_LABEL[key].split())}⟩"
    space = "" if language in SPACELESS else " "
    return pick(f"{label}?\n{slot}", f"{label}{space}{choice(lists.get('is', [':']))}{space}{slot}", f"{label} {slot}")


def record(language):
    return fill(pick(form, form, table, cell, cell, cell, cell, cell, answer, answer)(language), language)


@cache
def command_lines():
    lines = git("tldr-pages/tldr", "grep", "-h", "^`", "HEAD", "--", "pages").decode().splitlines()
    personal = [line for line in lines if regex.search(r"\{\{(?:user_?(?:name)?|password|passphrase)\}\}", line)]
    return personal, lines


def command(language):
    """A tldr page's example, with values where it has placeholders."""

    def slot(found):
        if found[1].startswith("["):
            return choice(found[1][1:-1].split("|"))
        name = next((name for pattern, name in PLACEHOLDERS.items() if regex.fullmatch(pattern, found[1])), None)
        return f"⟨{name}⟩" if name else found[1].split("|")[0]

    line = regex.sub(r"\{\{(.*?)\}\}", slot, choice(choice(command_lines())).strip("`"))
    return fill(pick("", "$ ", "# ", "⟨user⟩@⟨host⟩:~$ ", "RUN ", "+ ") + line, language)


def working_text(language):
    return fill(random.choice(texts_of(language)), language)
