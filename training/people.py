"""Invented people, places and firms, as each language writes them."""

import random
from collections import defaultdict
from functools import cache
from random import choice, randint

import regex
from faker.config import AVAILABLE_LOCALES

import dictionaries
import documents
import names
from documents import NAMES, SPACELESS, WORK
from names import faker_of

LOCALES = {
    "en": "en_US en_US en_US en_GB en_GB en_CA en_AU en_IN en_IE en_NZ",
    "de": "de_DE de_DE de_AT de_CH",
    "es": "es_ES es_ES es_MX es_CO es_AR es_CL",
    "fr": "fr_FR fr_FR fr_FR fr_CA fr_CH",
    "it": "it_IT",
    "nl": "nl_NL nl_NL nl_BE",
    "pl": "pl_PL",
    "pt": "pt_BR pt_BR pt_PT",
    "ru": "ru_RU",
    "ja": "ja_JP",
    "zh": "zh_CN zh_CN zh_CN zh_TW",
}
SCRIPTS = {"ru": r"\p{Cyrillic}", "ja": r"\p{Han}\p{Hiragana}\p{Katakana}ー", "zh": r"\p{Han}"}
KOREAN_SYLLABLES = "ji min seo jun ha eun soo young jae hee sung ho yeon hyun jin mi".split()
# For each case, endings and what they become. The first that fits counts.
CASES = {
    "ru": {
        "gen": "ова>овой ева>евой ина>иной ая>ой ий>ого а>ы я>и й>я ь>я >а",
        "dat": "ова>овой ева>евой ая>ой ий>ому а>е я>е й>ю ь>ю >у",
        "acc": "ая>ую ий>ого а>у я>ю й>я ь>я >а",
        "ins": "ов>овым ев>евым ин>иным ая>ой ий>им а>ой я>ей й>ем ь>ем >ом",
        "loc": "а>е я>и ь>и >е",
        "voc": "а> я>ь",
    },
    "pl": {
        "gen": "ska>skiej cka>ckiej ki>kiego ka>ki ia>ii a>y ek>ka >a",
        "dat": "ska>skiej cka>ckiej ki>kiemu ka>ce ia>i a>ie ek>kowi >owi",
        "acc": "ska>ską cka>cką ki>kiego a>ę ek>ka >a",
        "ins": "ki>kim a>ą ek>kiem k>kiem >em",
        "loc": "ów>owie ice>icach k>ku ń>niu z>zu a>ie >ie",
        "voc": "ia>iu a>o ek>ku z>zu >ie",
    },
}


def pick(*choices):
    return choice(choices)


def sometimes(share):
    return random.random() < share


def locale_of(language):
    return choice(LOCALES[language].split())


def in_script(language, words):
    letters = SCRIPTS.get(language, r"\p{Latin}")
    pattern = regex.compile(rf"[{letters}][{letters} '’.&·・-]*")
    return sorted({word for word in words if pattern.fullmatch(word)})


@cache
def made(language, method, count=2500):
    """Faker is slow, so its values are made once."""
    fakers = [faker_of(locale) for locale in LOCALES[language].split()]
    fakers = [faker for faker in fakers if hasattr(faker, method)] or [faker_of("en_US")]
    return [str(getattr(choice(fakers), method)()).strip() for _ in range(count)]


@cache
def listed(language, kind):
    return in_script(
        language, (name for locale in set(LOCALES[language].split()) for name in names.listed(locale, kind))
    )


@cache
def foreign(kind):
    lists = [in_script("en", names.listed(locale, kind)) for locale in AVAILABLE_LOCALES]
    lists += [in_script("en", names.listed(locale, kind.replace("_", "_romanized_"))) for locale in ("ja_JP", "zh_CN")]
    return sorted({tuple(each) for each in lists if len(each) > 15})


@cache
def guessed(language, use):
    """Words that the lexicon is sure of. English and Italian, which have no vectors there, borrow."""
    paths = list(WORK.glob(f"words/{language}.jsonl")) or sorted(WORK.glob("words/[dfenp]?.jsonl"))
    words = [word for path in paths for word in documents.read(path)[0][use]]
    words = [word.capitalize() if language == "ru" and use != "O" else word for word in words]
    return in_script(language, (word for word in words if len(word) > 1 and not word.isupper()))


@cache
def seen(language):
    """The names in labelled text, by label, and its everyday words."""
    found = defaultdict(set)
    for path in sorted(WORK.glob(f"*/{language}-*.jsonl")):
        if path.name == "en-varied.jsonl" or (path.parent.name in ("harmless", "conversations") and language == "en"):
            continue
        for document in documents.read(path):
            for text, label, *chance in document["pieces"]:
                # WikiANN takes many titles and everyday words for names.
                is_noisy = "wikiann" in path.name and (
                    label != "PERSON" or not regex.fullmatch(r"\p{Lu}\S+ \p{Lu}\S+", text)
                )
                if label in NAMES and min(chance, default=1) > 0.9 and not is_noisy:
                    found[label].update([text] * (len(text) < 36 and not text.islower()))
                elif label == "O" and "wikiann" not in path.name and "commands" not in path.name:
                    found["O"].update(
                        regex.findall(r"\b\p{Lu}?\p{Ll}{3,}\b" if language == "de" else r"\b\p{Ll}{3,}\b", text)
                    )
    return {label: in_script(language, words) for label, words in found.items()}


def everyday_word(language):
    if language in ("en", *dictionaries.SPELLING_LISTS) and sometimes(0.35):
        return choice(dictionaries.plain_words(language))
    if language in SPACELESS or (language not in ("en", "it") and sometimes(0.5)):
        word = choice(guessed(language, "O"))
        return word if language == "de" else word.lower()
    return choice(seen(language)["O"])


def noun(language):
    """An everyday word with a capital, as all German nouns have."""
    words = (everyday_word(language) for _ in range(20 if language == "de" else 1))
    return next((word for word in words if word.istitle()), everyday_word(language)).capitalize()


def name_part(language, kind):
    if language == "zh":
        if kind == "last_names":
            return choice(pick(made("zh", "last_name"), made("zh", "last_name"), listed("zh", kind)))
        invented = "".join(choice(guessed("zh", "PERSON"))[-1] for _ in range(pick(1, 2, 2)))
        return pick(invented, invented, choice(listed("zh", "first_names")))
    if language == "ja":
        return choice(pick(listed("ja", kind), names.japanese_names(kind), names.japanese_names(kind)[:2500]))
    if language != "ru" and sometimes(0.45 if language == "en" else 0.15):
        return choice(choice(foreign(kind)))
    if language != "ru" and sometimes(0.2 if language == "en" else 0.05):
        return choice(dictionaries.latin_names(kind))
    if sometimes(0.25 if kind == "last_names" else 0.1):
        return choice(guessed(language, "PERSON"))
    return choice(pick(listed(language, kind), made(language, kind[:-1])))


def first(language):
    if language == "zh" and sometimes(0.3):
        return pick("小", "老", "阿") + last(language)
    # Any word may be someone's name, and many names are in no list.
    if language == "en" and sometimes(0.015):
        return everyday_word(language).capitalize()
    if language not in ("ru", *SPACELESS) and sometimes(0.05):
        start, end = (name_part(language, "first_names") for _ in range(2))
        return start[: randint(2, 4)] + end[-randint(3, 5) :].lower()
    if language == "en" and sometimes(0.01):
        return f"{choice(KOREAN_SYLLABLES).title()}-{choice(KOREAN_SYLLABLES)}"
    if language not in SPACELESS and sometimes(0.08):
        return choice(terms(language, "nickname"))
    return name_part(language, "first_names")


def last(language):
    # Some family names are everyday words.
    if language not in SPACELESS and sometimes(0.006):
        return everyday_word(language).capitalize()
    return name_part(language, "last_names")


def patronymic(language):
    return choice(made(language, "middle_name"))


def initial(language):
    return first(language)[0].upper()


def name(language):
    if sometimes(0.12) and len(seen(language).get("PERSON", [])) > 500:
        return choice(seen(language)["PERSON"])
    given, family = name_part(language, "first_names"), last(language)
    if language in SPACELESS:
        return family + pick("", " " if language == "ja" else "") + given
    if language == "ru" and sometimes(0.6):
        father = patronymic(language)
        return pick(
            f"{family} {given} {father}",
            f"{given} {father} {family}",
            f"{family} {given[0]}.{pick('', ' ')}{father[0]}.",
        )
    if language in ("es", "pt") and sometimes(0.5):
        return f"{given} {family} {pick('', '', '', 'de ', 'del ' if language == 'es' else 'dos ')}{last(language)}"
    if sometimes(0.7):
        return f"{given} {family}"
    particle = (
        "" if language == "ru" else pick("van ", "van der ", "de ", "de la ", "von ", "al-", "bin ", "da ", "O'", "Mc")
    )
    return pick(
        f"{given} {initial(language)}{pick('.', '')} {family}",
        f"{initial(language)}.{pick('', ' ', ' ')}{family}",
        f"{initial(language)}.{pick('', ' ')}{initial(language)}. {family}",
        f"{given} {initial(language)}.",
        f"{given}{pick(' ', '-')}{first(language)} {family}",
        f"{given} {family}-{last(language)}",
        f"{given} {family.upper()}",
        f"{pick(family, family.upper())} {given}",
        f"{given} {particle}{family}",
    )


def inverted(language):
    value = f"{last(language)},{pick(' ', ' ', ' ', '')}{first(language)}{pick('', '', ' ' + initial(language))}"
    return name(language) if language in SPACELESS else pick(value, value.upper())


def kana(language):
    value = " ".join(choice(names.japanese_names(kind, True)[:6000]) for kind in ("last_names", "first_names"))
    value = value.replace(" ", pick(" ", " ", ""))
    return pick(value, value.translate({code: code + 0x60 for code in range(0x3041, 0x3097)}))


def romanised(language):
    parts = choice(made(language if language in SPACELESS else "zh", "romanized_name", 500)).split()
    value = pick(" ", " ", "/").join(pick(parts, parts[::-1]))
    return pick(value, value.upper())


@cache
def towns(language):
    countries = {locale[-2:] for locale in LOCALES[language].split()}
    local = [town for town in names.towns() if town["countrycode"] in countries]
    large = [town for town in names.towns() if town["population"] > 100_000]
    if language in SCRIPTS:
        return [
            in_script(language, (name for town in each for name in town["alternatenames"])) for each in (local, large)
        ]
    return [in_script(language, (town["name"] for town in each)) for each in (local, large)]


def town(language):
    places = [
        *towns(language),
        towns(language)[0],
        seen(language).get("LOCATION") or towns(language)[0],
        guessed(language, "LOCATION"),
    ]
    return choice(choice(places if language not in SPACELESS else places[3:] + [made(language, "city")]))


def city(language):
    is_described = language not in SPACELESS and sometimes(0.12)
    return choice(terms(language, "landform")).replace("*", town(language)) if is_described else town(language)


def region(language):
    if language == "en" and sometimes(0.4):
        return choice(made(language, "state_abbr", 200))
    return choice(made(language, "administrative_unit", 200))


def organization(language):
    if language not in SPACELESS and sometimes(0.2):
        return choice(terms(language, "body")).replace("*", town(language))
    if sometimes(0.35) and len(seen(language).get("ORGANIZATION", [])) > 200:
        return choice(seen(language)["ORGANIZATION"])
    if language == "en" and sometimes(0.6):
        word = everyday_word(language).title()
        stem = pick(
            last(language), city(language), word + pick(everyday_word(language), "ly", "ix", "wood", "field", "Tech")
        )
        if stem.startswith(word) and sometimes(0.3):
            return stem
        return f"{stem} {choice(terms('en', pick('institution', 'institution', 'hospital')))}"
    return choice(
        pick(made(language, "company"), guessed("ja", "ORGANIZATION"))
        if language == "ja"
        else made(language, "company")
    )


def unit(language):
    number = randint(1, 60)
    return pick(str(number), f"{number}{pick('A', 'B', 'C')}", f"{number % 12 + 1}0{number % 9 + 1}")


def road(language):
    if language == "zh":
        return (
            pick(everyday_word("zh"), town("zh")[:2])
            + pick("", "", "东", "南", "西", "北", "中")
            + pick("路", "路", "街", "大道", "巷")
        )
    if language == "ja":
        return choice(guessed("ja", "LOCATION"))
    # Faker names nearly every street after a person.
    stem = pick(noun(language), noun(language), last(language), town(language))
    return pick(choice(made(language, "street_name")), choice(terms(language, "road")).replace("*", stem))


def street(language):
    number, flat = randint(1, pick(30, 200)), unit(language)
    if language == "zh":
        estate = everyday_word("zh") + pick("小区", "花园", "苑", "大厦", "公寓")
        return f"{road('zh')}{number}号" + pick(
            "", f"{flat}室", f"{estate}{randint(1, 30)}{pick('栋', '号楼', '幢')}{randint(1, 6)}单元{flat}"
        )
    if language == "ja":
        block = pick("{}-{}-{}", "{}丁目{}番{}号", "{}丁目{}-{}").format(randint(1, 9), randint(1, 30), randint(1, 30))
        house = choice(made("ja", "building_name", 30)) + road("ja")
        return road("ja") + block + pick("", "", f" {house}{flat}{pick('', '号室')}")
    forms = {
        "en": "{n} {r}|{n} {r}|{big} {r}|{n} {r}, Apt {u}|Flat {u}, {n} {r}|{big} {r} Suite {u}|{n} {r} #{u}|PO Box {big}",
        "fr": "{n} {r}|{n}, {r}|{n} bis {r}|{n} {r}, appt {u}|{n} {r}, bât. B",
        "es": "{r} {n}|{r}, {n}|{r} {n}, 3º B|{r} nº {n}, piso {u}|{r} {n} depto {u}",
        "pt": "{r} {n}|{r}, {n}|{r}, {n}, apto {u}|{r}, n.º {n}, 2.º Esq",
        "pl": "{r} {n}|{r} {n}/{u}|{r} {n} m. {u}",
        "ru": "{r} {n}|{r}, д. {n}|{r}, д. {n}, кв. {u}|{r}, {n}, корп. 2, кв. {u}|{r} дом {n}",
    }.get(language, "{r} {n}|{r} {n}|{r} {n}a|{r} {n}/{u}|{r}, {n}")
    value = choice(forms.split("|")).format(r=road(language), n=number, u=flat, big=randint(100, 9999))
    return choice(made(language, "street_address")) if sometimes(0.25) else value


def address(language):
    if language in SPACELESS:
        district = choice(guessed(language, "LOCATION"))[:2] + pick("区", "区", "县" if language == "zh" else "町")
        return pick("", region(language)) + choice(made(language, "city")) + pick("", district) + street(language)
    if language == "en" and sometimes(0.3):
        return address(pick("de", "es", "fr", "it", "nl", "pl", "pt"))
    gap, postcode = pick("\n", ", ", ", ", ", ", " "), choice(made(language, "postcode"))
    if sometimes(0.35):
        return choice(made(language, "address")).replace("\n", gap)
    if language == "ru":
        return f"{pick('', postcode + ', ')}{pick('г. ', '')}{city(language)}, {street(language)}"
    town = (
        f"{city(language)}{pick(' ', f', {region(language)} ')}{postcode}"
        if language == "en"
        else f"{postcode} {city(language)}"
    )
    return gap.join(
        [street(language), pick(town, town, city(language))]
        + [choice(made(language, "country", 300))] * sometimes(0.15)
    )


def inflected(language, value, case):
    def word(found):
        for ending, replacement in (rule.split(">") for rule in CASES[language][case].split()):
            if found[0].endswith(ending) and (ending or found[0][-1] not in "aeiouyаеиоуыэюя"):
                return found[0][: len(found[0]) - len(ending)] + replacement
        return found[0]

    return regex.sub(r"\p{Lu}\p{Ll}{2,}", word, value) if language in CASES else value


@cache
def terms(language, name):
    paths = [documents.PROJECT / "training/terms" / each / f"{name}.txt" for each in (language, "en")]
    return [line for line in next(path for path in paths if path.exists()).read_text().splitlines() if line]
