"""What fills each slot of a template, with its label."""

import random
import unicodedata
import uuid
from functools import cache
from random import choice, randint

import regex

import dictionaries
import documents
import people
from documents import ASSETS, SPACELESS, WORK
from people import made, pick, sometimes, terms

ALPHABETS = {
    "#": "0123456789",
    "?": "ABCDEFGHJKLMNPQRSTUVWXYZ",
    "*": "ABCDEFGHJKLMNPQRSTUVWXYZ0123456789",
    "^": "0123456789abcdef",
    "%": "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789",
    "!": "!!!#@$*_-?&%+",
}
OWN_SCRIPT = ("ru", *SPACELESS)
NUMBER_WORDS = "zero oh one two three four five six seven eight nine ten eleven twelve fifteen nineteen".split()
TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()


def shaped(*shapes):
    return "".join(choice(ALPHABETS[char]) if char in ALPHABETS else char for char in choice(shapes))


@cache
def language_file(language):
    """As libs/pii/src/language/languages.ts reads it, but with only the first of each choice."""
    text = regex.sub(r"\n +", " ", (ASSETS / "languages" / f"{language}.txt").read_text())
    lists = regex.findall(r"(?m)^([\w/?]+): (.*)$", regex.sub(r"\(([^|()]*)\|[^()]*\)", r"\1", text))
    return {key: [entry for entry in entries.split(", ") if entry[0] != "-"] for key, entries in lists}


def digits(_):
    return shaped("#" * pick(4, 5, 5, 6, 6, 7, 7, 8, 8, 9, 10, 11, 12))


def identifier(_):
    groups = [
        pick("#" * randint(2, 6), "#" * randint(3, 8), "?" * randint(1, 3) + "#" * randint(2, 8), "****")
        for _ in range(pick(1, 2, 2, 3))
    ]
    prefix = pick("", "", "?" * randint(1, 4), f"{'?' * randint(2, 3)}-20{randint(10, 26)}")
    made_up = shaped(pick("-", "-", "-", " ", "/", "", "", ".").join(filter(None, [prefix, *groups])))
    return made_up if len(made_up) > 4 and sometimes(0.7) else digits(_)


def plain(language, maker):
    value = maker("en" if language in OWN_SCRIPT else language)
    return regex.sub(r"[^a-z]", "", unicodedata.normalize("NFD", value.lower())) or "anna"


def user(language):
    given, family = plain(language, people.first), plain(language, people.last)
    word, number = plain(language, people.everyday_word), shaped("", "", "#", "##", "19##")
    joint = pick(".", "_", "", "-")
    return pick(
        f"{given[0]}{family}",
        f"{given[0]}{family}{number}",
        f"{given[0]}{pick('.', '_')}{family}",
        f"{given}{joint}{family}{number}",
        f"{given}{joint}{family[0]}{number}",
        f"{family}{joint}{given[0]}",
        f"{given}{number}",
        given,
        f"{given[0]}{family[:2]}{shaped('', '###')}",
        shaped("???", "??###", "???##", "?#####").lower(),
        f"{given[0]}{family[:7]}",
        f"{word}{joint}{plain(language, people.everyday_word)}{shaped('##', '_#', '')}",
        f"{word.title()}{given.title()}{number}",
    )


@cache
def nicknames():
    chats = documents.read(WORK / "conversations/en-ubuntu.jsonl")
    found = {text for chat in chats for text, label in chat["pieces"] if label.startswith("USERNAME")}
    return sorted(found - set(dictionaries.wordnet()))


def handle(language):
    """As people call themselves in games and forums."""
    one, two = (plain(language, pick(people.everyday_word, people.everyday_word, people.first)) for _ in range(2))
    number = shaped("", "#", "##", "###", "_##", "20##")
    return pick(
        choice(nicknames()),
        choice(nicknames()),
        user(language),
        f"{one.title()}{two.title()}{number}",
        f"{one}{pick('_', '', '.')}{two}{shaped('#', '##', '_x', '_tv', '_')}",
        f"{pick('xX', 'xx_', 'Xx_', 'x_', 'its', 'the', 'lil_', 'Sir', 'not_')}{pick(one, one.title())}{pick('', 'Xx', '_xX', number)}",
        f"{one}#{shaped('####')}",
        one.translate(str.maketrans("oei", "031")) + shaped("#", "##", "_#"),
    )


def passphrase(language):
    return pick(" ", " ", "-", ".").join(plain(language, people.everyday_word) for _ in range(randint(3, 5)))


def password(language):
    def word():
        value = plain(language, pick(people.everyday_word, people.everyday_word, people.first))
        value = (
            value.translate(str.maketrans(*pick(("o", "0"), ("e", "3"), ("ai", "@1"), ("oas", "04$"))))
            if sometimes(0.2)
            else value
        )
        return pick(value, value.title())

    joint, tail = (
        shaped("", "", "-", "_", "!", "."),
        shaped("#", "##", "##", "20##", "##!", "!##", "!#", "###", "19##!"),
    )
    return pick(
        lambda: word() + tail,
        lambda: word() + tail,
        lambda: word() + joint + word() + tail,
        lambda: word() + joint + word() + joint + pick(word(), tail),
        lambda: word() + tail + word(),
        lambda: word() + joint + shaped("#", "##") + joint + word(),
        lambda: word().translate(str.maketrans("oei", "031")) + word().title(),
        lambda: shaped("%" * randint(7, 16)),
        lambda: shaped("".join(pick(*"%%%%!") for _ in range(randint(6, 14))).join("%%")),
        lambda: choice(terms("en", "word")),
    )()


def secret(_):
    size = pick(16, 20, 24, 32, 32, 40)
    body = shaped(
        "%" * size, "^" * size, "*" * size, "%" * size + "==", f"{'%' * 9}/{'%' * size}+%%%=", "****-****-****"
    )
    return pick("", "", "", "sk_", "tok_", "key-", "pat.") + body


def date(language, years=(2015, 2027)):
    year, month, day = randint(*years), randint(1, 12), randint(1, 28)
    figures = [
        f"{year}-{month:02}-{day:02}",
        f"{day:02}/{month:02}/{year}",
        f"{day:02}.{month:02}.{year}",
        f"{month}/{day}/{year % 100:02}",
        f"{day}-{month}-{year}",
        f"{day}.{month}.{year % 100:02}",
    ]
    if language in SPACELESS:
        return pick(f"{year}年{month}月{day}日", f"{year}/{month}/{day}", figures[0])
    name = choice(language_file(language)["months"][month - 1].split())
    name = name.title() if language in ("en", "de") else name
    words = {"en": pick(f"{name} {day}, {year}", f"{day} {name} {year}"), "de": f"{day}. {name} {year}"}
    return pick(
        choice(figures),
        words.get(language, (" de " if language in ("es", "pt") else " ").join(map(str, (day, name, year)))),
    )


def short_date(language):
    month, day = randint(1, 12), randint(1, 28)
    forms = {
        "en": [f"{month}/{day}", f"{month:02}/{day:02}"],
        "de": [f"{day}.{month}."],
        "ja": [f"{month}/{day}"],
        "zh": [f"{month}.{day}"],
    }
    return choice(forms.get(language, [f"{day}/{month}", f"{day:02}.{month:02}", f"{day:02}/{month:02}"]))


def phone(language):
    value = choice(
        made(
            pick(language, language, "en") if language != "en" else pick("en", "en", "en", "de", "fr", "es"),
            "phone_number",
        )
    )
    bare = regex.sub(r"\D", "", value)[-pick(8, 9, 10, 11) :]
    regrouped = pick(" ", " ", "-", ".").join(regex.findall(pick(r"\d{1,2}", r"\d{1,3}", r"\d{1,4}", r"\d{1,5}"), bare))
    return pick(value, value, bare, regrouped)


def spoken(_):
    def group():
        return pick(
            choice(NUMBER_WORDS[:11]),
            choice(NUMBER_WORDS),
            f"{choice(TENS)}{pick('-', ' ')}{choice(NUMBER_WORDS[2:11])}",
        )

    return "".join(group() + pick(" ", " ", " ", ", ") for _ in range(randint(2, 7))) + group()


def age(language):
    if language == "en" and sometimes(0.15):
        return f"{choice(TENS)}{pick('-', ' ')}{choice(NUMBER_WORDS[2:11])}"
    return str(randint(2, 96))


def amount(language):
    value = f"{random.expovariate(1) * 10 ** randint(1, 5):{pick(',', '')}.{pick(0, 2, 2)}f}"
    return (
        value
        if language in ("en", *SPACELESS)
        else value.replace(",", pick(" ", "_")).replace(".", ",").replace("_", ".")
    )


def code_words(count):
    return [people.everyday_word("en") for _ in range(count)]


def code_name(_):
    first, *rest = code_words(pick(1, 2, 2, 3))
    return pick("_".join([first, *rest]), first + "".join(map(str.title, rest)))


@cache
def namesakes():
    """The names in eponyms."""
    return sorted(
        {name for term in terms("en", "eponym") for name in regex.findall(r"\p{Lu}\p{Ll}[\p{L}-]+", term)[:1]}
    )


def namesake(language):
    return choice(pick(namesakes(), namesakes(), dictionaries.medical_namesakes()))


def own_or_public(name, public):
    """The written lists hold what is common, and the public ones much more that is rare."""
    return lambda language: choice(
        public() if language not in OWN_SCRIPT and sometimes(0.35) else terms(language, name)
    )


@cache
def software():
    firms = set(people.seen("en")["ORGANIZATION"])
    return [name for name in dictionaries.brands() if name not in firms] + dictionaries.commands()


def thing(language):
    if language != "en":
        return pick(people.everyday_word(language), choice(terms(language, "dish")))
    return choice(dictionaries.wordnet(pick("artifact", "artifact", "food", "food", "animal", "plant", "substance")))


def job(language):
    is_public = language == "en" and sometimes(0.3)
    return choice(dictionaries.wordnet("role")).title() if is_public else choice(terms(language, "job"))


def first_in_chat(language):
    name = people.first(language)
    return pick(name, name.lower(), name.lower(), name.lower())


def ratio(_):
    whole = pick(3, 4, 5, 5, 5, 6, 7, 10, 10, 10, 12, 20, 30)
    return f"{randint(0, whole)}{pick('', '', '', '', '.5')}/{whole}"


def error_code(_):
    words = [word.upper() for word in code_words(2)]
    return pick(
        f"{pick('E_', 'ERR_', 'E', '')}{words[0]}",
        "_".join(words),
        shaped("E##", "F##", "E-###", "ORA-#####", "0x8007^^^^", "ERR###", "P0###", "TS####", "SQLSTATE #####", "####"),
    )


def file_name(_):
    endings = "pdf csv xlsx docx zip tar.gz pem p12 crt key jks kdbx gpg json yml sql log png mp4 txt bak 7z"
    return f"{code_name(_)}{shaped('', '', '_v#', '-20##', '#')}.{choice(endings.split())}"


def stamp(_):
    clock = f"{randint(0, 23):02}:{randint(0, 59):02}:{randint(0, 59):02}"
    day = f"20{randint(15, 27)}-{randint(1, 12):02}-{randint(1, 28):02}"
    return pick(
        f"{day}T{clock}Z",
        f"{day} {clock}{shaped('', ',###', '.###')}",
        f"{pick('Mar', 'Oct', 'Jan')} {randint(1, 28):2} {clock}",
    )


SLOTS = {
    "name": ("PERSON", people.name),
    "first": ("PERSON", people.first),
    "who": ("PERSON", first_in_chat),
    "last": ("PERSON", people.last),
    "eponymous": ("PERSON", namesake),
    "initial": ("PERSON", people.initial),
    "inverted": ("PERSON", people.inverted),
    "patronymic": ("PERSON", people.patronymic),
    "kana": ("PERSON", people.kana),
    "pinyin": ("PERSON", people.romanised),
    "org": ("ORGANIZATION", people.organization),
    "foreign": ("ORGANIZATION", lambda _: choice(people.seen("en")["ORGANIZATION"])),
    "city": ("LOCATION", people.city),
    "region": ("LOCATION", people.region),
    "country": ("LOCATION", lambda language: choice(made(language, "country", 300))),
    "street": ("STREET_ADDRESS", people.street),
    "road": ("STREET_ADDRESS", people.road),
    "address": ("STREET_ADDRESS", people.address),
    "unit": ("STREET_ADDRESS", people.unit),
    "postcode": ("POSTAL_CODE|STREET_ADDRESS", lambda language: choice(made(language, "postcode"))),
    "phone": ("PHONE_NUMBER", phone),
    "ext": ("PHONE_NUMBER", lambda _: shaped("###", "####", "#####")),
    "date": ("DATE_TIME", date),
    "dob": ("DATE_TIME", lambda language: date(language, (1930, 2020))),
    "shortdate": ("DATE_TIME", short_date),
    "year": ("DATE_TIME|O", lambda _: str(randint(1930, 2027))),
    "age": ("AGE", age),
    "id": ("ID_NUMBER", identifier),
    "serial": ("ID_NUMBER", lambda _: shaped("?" * pick(1, 1, 2, 3) + pick("", "", "-") + "#" * randint(6, 9))),
    "digits": ("ID_NUMBER", digits),
    "natid": ("ID_NUMBER", lambda language: pick(choice(made(language, "ssn", 500)), identifier(language))),
    "plate": ("ID_NUMBER", lambda language: choice(made(language, "license_plate", 500))),
    "last4": ("ID_NUMBER", lambda _: shaped("####")),
    "card": (
        "ID_NUMBER",
        lambda _: shaped("4### #### #### ####", "5###############", "37## ###### #####", "4###-####-####-####"),
    ),
    "expiry": ("ID_NUMBER|DATE_TIME", lambda _: f"{randint(1, 12):02}/{pick('', '', '20')}{randint(24, 33)}"),
    "cvv": ("ID_NUMBER|PASSWORD", lambda _: shaped("###", "###", "####")),
    "iban": (
        "ID_NUMBER",
        lambda _: shaped("??## #### #### #### #### ##", "??##????##########", "??## #### #### #### #### ####"),
    ),
    "spoken": ("ID_NUMBER|PHONE_NUMBER", spoken),
    "pin": ("PASSWORD", lambda _: shaped("####", "####", "######", "### ###", "####?", "#####")),
    "user": ("USERNAME", user),
    "handle": ("USERNAME", handle),
    "passphrase": ("PASSWORD", passphrase),
    "password": ("PASSWORD", password),
    "secret": ("PASSWORD", secret),
    # Shapes find these, so the model may pass over them.
    "email": ("O", lambda language: f"{user(language)}@example.com"),
    "url": ("O", lambda _: "https://example.com/page"),
    "ip": ("O", lambda _: ".".join(str(randint(1, 254)) for _ in range(4))),
    "time": ("O", lambda _: f"{randint(0, 23):{pick('', '02')}}:{randint(0, 59):02}"),
    "stamp": ("O", stamp),
    "n": ("O", lambda _: str(randint(1, pick(9, 20, 99)))),
    "num": ("O", lambda _: str(randint(1, 10 ** randint(2, 7)))),
    "big": ("O", lambda _: str(randint(10**6, 10 ** randint(7, 19)))),
    "amount": ("O", amount),
    "version": ("O", lambda _: shaped("#.#", "#.##.#", "#.#.##", "##.#.###")),
    "hex": ("O", lambda _: shaped("^" * pick(7, 8, 12, 16, 40))),
    "uuid": ("O", lambda _: str(uuid.UUID(int=random.getrandbits(128)))),
    "term": ("O", lambda language: " ".join(people.noun(language) for _ in range(pick(1, 1, 2)))),
    "namesake": ("O", namesake),
    "drug": ("O", own_or_public("drug", dictionaries.medical_words)),
    "lab": ("O", own_or_public("lab", dictionaries.medical_words)),
    "software": ("O", own_or_public("software", software)),
    "thing": ("O", thing),
    "job": ("O", job),
    "ratio": ("O", ratio),
    "error": ("O", error_code),
    "file": ("O", file_name),
    "caps": ("O", lambda _: pick(shaped("???", "????"), *map(str.upper, code_words(2)))),
    "course": (
        "O",
        lambda _: (
            pick(*"BIO CHEM CS MATH PSYC HIST ENGL PHYS LAW NURS STAT".split()) + shaped(" ###", "###", "-###", " ####")
        ),
    ),
    "sku": (
        "O",
        lambda _: shaped("??-###", "???-####", "?####", "??###", "???-##?-?", "??##", "???-####-???", "?????##"),
    ),
    "ident": ("O", code_name),
    "class": ("O", lambda _: "".join(map(str.title, code_words(pick(2, 2, 3))))),
    "path": (
        "O",
        lambda _: (
            f"{pick('/var/', '/opt/', './', 'src/')}{code_name(_)}/{code_name(_)}{pick('', '.log', '.py', '.json')}"
        ),
    ),
    "host": ("O", lambda _: pick("web", "db", "app", "mail", *code_words(2)) + shaped("", "0#", "-#", "-prod-0#")),
}


def piece_for(slot, language):
    slot, _, case = slot.partition(":")
    if slot not in SLOTS:
        return [choice(terms(language, slot)), "O"]
    label, maker = SLOTS[slot]
    return [people.inflected(language, maker(language), case) if case else maker(language), label]
