"""Text with no personal data: code, manuals, interface messages, and logs made of code's own words.

Writes WORK/harmless/SOURCE.jsonl.
"""

import html
import json
import random
from importlib.util import find_spec
from pathlib import Path

import regex

import documents
from documents import LANGUAGES, WORK, from_spans
from repositories import paths_in, text_of

CODE = {
    "gin-gonic/gin": "go",
    "google/gson": "java",
    "apache/shiro": "java|xml|ini|properties|groovy",
    "BurntSushi/ripgrep": "rs|toml|yml",
    "heartcombo/devise": "rb|erb",
    "netty/netty": "java|c",
    "DapperLib/Dapper": "cs",
    "libuv/libuv": "c|h",
    "fail2ban/fail2ban": "py|conf",
    "wikimedia/mediawiki-extensions-Wikibase": "php|js|ts|sql|sh|vue",
}
FILES = 70
REFERENCES = {
    "rust-lang/reference": r"^src/.*\.md$",
    "pytest-dev/pytest": r"^doc/en/(?:how-to|reference|explanation)/(?!plugin_list).*\.rst$",
    "sqlalchemy/sqlalchemy": r"^doc/build/(?:core|faq)/.*\.rst$",
}
# Authors, firms and sample accounts do stand in code and manuals. They are left open, not taught as harmless.
MAY_BE_PERSONAL = regex.compile(
    r"(?im)(?:copyright|author|\(c\)|©|thanks to|credit).*|(?<=@)\w{3,}(?= |$)|"
    r"(?<=(?:pass|secret|token|user|login|name|key|salt)\w*\W{0,2}[ :=(,>]{1,4}[\"'])[^\"'\n]+(?=[\"'])|"
    r"\b(?:google|microsoft|apple|amazon|facebook|mozilla|oracle|github|ibm|intel|nvidia|wiki[mp]edia|john|jane|doe|smith|"
    r"alice|bob|joe|berlin|paris|london|germany|america|york|douglas|adams|delaware|california|united states|falcot|debian|red hat|ubuntu|common paper)\b"
)


def harmless(language, text):
    return from_spans(language, text, [], [(MAY_BE_PERSONAL, "?")])


def stretches(text, most=4, lines=14):
    rows = [line for line in text.splitlines() if len(line) < 200]
    starts = range(0, len(rows), lines)
    return ["\n".join(rows[at : at + lines]) for at in random.sample(starts, min(most, len(starts)))]


def sample(items, count):
    return random.sample(items, min(count, len(items)))


def code_files():
    for repository, endings in CODE.items():
        paths = [
            path for path in paths_in(repository, regex.compile(rf"\.(?:{endings})$")) if "test" not in path.lower()
        ]
        yield from (text_of(repository, path) for path in sample(paths, 3 * FILES if "|" in endings else FILES))
    for package in ("torch", "pip", "sklearn"):
        paths = [path for path in Path(find_spec(package).origin).parent.rglob("*.py") if "test" not in path.name]
        yield from (path.read_text() for path in sample(sorted(paths), FILES))


def code():
    return [harmless("en", stretch) for text in code_files() for stretch in stretches(text)]


def logs():
    source = "\n".join(code_files())
    messages = sorted(set(regex.findall(r'"([A-Za-z][\w ,:.=\[\]()/%{}-]{12,90})"', source)))
    classes = sorted(set(regex.findall(r"\b(?:[A-Z][a-z]+){1,4}(?=[.(<])", source)))
    names = sorted(set(regex.findall(r"\b[a-z]+(?:[A-Z_][a-z]+){0,2}\b(?= ?[=(])", source)))
    pick = random.choice

    def value():
        number = str(random.randrange(10 ** random.randint(1, 13)))
        return pick(
            [
                number,
                number,
                "true",
                "null",
                hex(int(number)),
                hex(int(number))[2:],
                pick(classes),
                f"{pick(names)}_{number}",
            ]
        )

    def shortened(name):
        return regex.sub(r"(?<=\p{Lu}\p{Ll})\p{Ll}{3,}", lambda found: regex.sub("[aeiou]", "", found[0])[:2], name)

    def line():
        stamp = pick(
            ["2024-03-05 10:12:44,120 ", "Mar  5 10:12:44 ", "03-05 10:12:44.120  1702  2395 ", "[10:12:44] ", ""]
        )
        logger = pick(
            [
                pick(classes),
                f"{pick(names)}[{value()}]",
                f"[{pick(names)}] org.{pick(names)}.{pick(classes)}",
                f"{pick(classes)}: [{shortened(pick(classes))}] {pick(names)}",
                f"[{pick(classes)}[{pick(names)}={value()}]:{pick(classes)}${pick(classes)}@{random.randrange(999)}]",
            ]
        )
        message = regex.sub(r"%\w|\{\w*\}", lambda _: value(), pick(messages))
        fields = pick([" ", ", "]).join(
            f"{pick(names)}{pick(['=', '=', ': ', ' '])}{value()}" for _ in range(random.randrange(4))
        )
        return f"{stamp}{pick(['INFO ', 'WARN ', 'ERROR ', 'D ', '[notice] ', ''])}{logger}: {message} {fields}"

    return [harmless("en", "\n".join(line() for _ in range(3))) for _ in range(5000)]


def manuals():
    for repository in [*CODE, "github/site-policy"]:
        paths = paths_in(
            repository,
            regex.compile(
                r"(?i)^(?!.*(?:change|authors|maintainers|history|release|takedown|subproc|sanction|trade)).*\.(?:md|rst)$"
            ),
        )
        for path in sample(paths, 40):
            lines = regex.sub(r"(?<=.{150}\.) ", "\n", text_of(repository, path))
            yield from (harmless("en", stretch) for stretch in stretches(lines, 8))


def references():
    for repository, pattern in REFERENCES.items():
        for path in paths_in(repository, regex.compile(pattern)):
            # Manuals that are shown as plain text have quotes for their markup.
            text = regex.sub(r"(?::\w+:)?`+", random.choice(['"', '"', "`", ""]), text_of(repository, path))
            yield from (harmless("en", stretch) for stretch in stretches(text, 30))


def contracts():
    for repository in ("CommonPaper/CSA", "seriesseed/equity"):
        for path in paths_in(repository, regex.compile(r"\.md$")):
            text = regex.sub(r"<[^>]*>|[*_]{2,}|\[[^\]]*\]", "", text_of(repository, path))
            yield from (
                harmless("en", each) for each in regex.split(r"(?<=\p{Ll}{3}[.;]) +|\n", text) if len(each) > 20
            )


def handbook(language):
    """Its technical sections, where they have been translated."""
    folder = WORK / "debian/usr/share/doc/debian-handbook/html"

    def paragraphs(code):
        pages = [
            page
            for page in sorted(folder.glob(f"{code}-*/sect.*.html"))
            if not regex.search("debian|acknow|who|found|lifecy|book", page.name)
        ]
        found = [
            each for page in pages for each in regex.findall(r'(?s)<div class="para">(.*?)</div>', page.read_text())
        ]
        return {html.unescape(regex.sub(r"\s+", " ", regex.sub(r"<[^>]*>", "", each))).strip() for each in found}

    texts = paragraphs(language) - (set() if language == "en" else paragraphs("en"))
    return [harmless(language, text) for text in sample(sorted(texts - {""}), 2500 if language == "de" else 700)]


def commands(language):
    folder = {"en": "pages", "pt": "pages.pt_BR"}.get(language, f"pages.{language}")
    for path in sample(paths_in("tldr-pages/tldr", regex.compile(rf"^{folder}/")), 1200 if language == "en" else 250):
        yield harmless(language, regex.sub(r"\{\{|\}\}|\n(?=\n)", "", text_of("tldr-pages/tldr", path)))


def messages(language):
    repository = "wikimedia/mediawiki-extensions-Wikibase"
    for path in paths_in(repository, regex.compile(rf"i18n/(?:\w+/)?{language}(?:-hans|-br)?\.json$")):
        for message in json.loads(text_of(repository, path)).values():
            if isinstance(message, str) and not regex.search(r"[{<\[]", message):
                yield harmless(language, regex.sub(r"\$\d", lambda _: str(random.randrange(500)), message))


SOURCES = {
    "en-code": code,
    "en-logs": logs,
    "en-manuals": manuals,
    "en-references": references,
    "en-contracts": contracts,
    **{f"{language}-handbook": lambda language=language: handbook(language) for language in LANGUAGES},
    **{f"{language}-commands": lambda language=language: commands(language) for language in LANGUAGES},
    **{f"{language}-messages": lambda language=language: messages(language) for language in LANGUAGES},
}

if __name__ == "__main__":
    documents.write_missing(WORK / "harmless", SOURCES)
