"""The training parts of public sets that people labelled. Writes WORK/annotated/SOURCE.jsonl."""

import io
import json
import os
import zipfile
from pathlib import Path

import regex

import documents
from documents import WORK, from_spans, from_tags
from repositories import bytes_of, paths_in, text_of

# Works, products and events stay. Some of them are named after a person, firm or place, so neither is an error.
OTHER = "O|ORGANIZATION|LOCATION"
TAGS = {
    **dict.fromkeys(["PER", "PERSON", "PER.NAM", "person", "Person", "人名"], "PERSON"),
    **dict.fromkeys(["ORG", "ORG.NAM", "ORGANIZATION", "organization", "organization-company"], "ORGANIZATION"),
    **dict.fromkeys(["Org", "法人名", "政治的組織名", "その他の組織名"], "ORGANIZATION"),
    **dict.fromkeys(["LOC", "GPE", "LOC.NAM", "GPE.NAM", "LOCATION", "location", "location-city"], "LOCATION"),
    **dict.fromkeys(["Location", "LocOrg", "地名"], "LOCATION"),
    **dict.fromkeys(["FAC", "施設名"], "LOCATION|ORGANIZATION"),
    **dict.fromkeys(["location-street", "location-stop"], "LOCATION|STREET_ADDRESS"),
    **dict.fromkeys(["location-route", "OTH", "OTHER", "EVENT", "イベント名", "NORP", "ARTIFACT"], OTHER),
    **dict.fromkeys(["WORK_OF_ART", "PET_NAME", "PHONE", "OPTIONAL"], "?"),
}


def columns(language, text, word=0, tag=-1, clean=str):
    for block in text.split("\n\n"):
        rows = [line.split("\t") for line in block.splitlines() if "\t" in line and not line.startswith("# ")]
        rows = [(clean(row[word]), row[tag]) for row in rows if clean(row[word])]
        if rows:
            yield from_tags(language, rows, TAGS)


def posts(name):
    for row in documents.read(Path(os.environ["POSTS"]) / f"{name}.jsonl"):
        units = row["text"].encode("utf-16-le", "surrogatepass")

        def point(offset, units=units):
            return len(units[: 2 * offset].decode("utf-16-le", "replace"))

        handles = [(*found.span(), "?") for found in regex.finditer(r"@ ?\w+", row["text"])]
        spans = [(point(span["start"]), point(span["end"]), TAGS.get(span["label"], "O")) for span in row["spans"]]
        yield from_spans("en", row["text"], handles + spans)


def wikiann(language):
    text = text_of(
        "davidsbatista/NER-datasets", f"{'Portuguese/WikiANN' if language == 'pt' else f'WikiANN/{language}'}/train"
    )
    return columns(language, text, clean=lambda word: word[3:].strip("'*#`"))


def universal(language, repository, name):
    return columns(language, text_of(f"UniversalNER/{repository}", f"{name}-ud-train.iob2"), 1, 2)


def bosque():
    """The treebank writes `do` as `de o`."""
    stems = {"de": "d", "em": "n", "por": "pel", "a": "a"}

    def joined(found):
        word = stems[found[1].lower()] + found[2]
        return (word.capitalize() if found[1].istitle() else word).replace("aa", "à")

    for document in universal("pt", "UNER_Portuguese-Bosque", "pt_bosque"):
        for piece in document["pieces"]:
            piece[0] = regex.sub(r"\b([Dd]e|[Ee]m|[Pp]or|a) ([oa]s?)\b", joined, piece[0])
        yield document


def mobie():
    archive = zipfile.ZipFile(io.BytesIO(bytes_of("DFKI-NLP/MobIE", "v1_20210811/ner_conll03_formatted.zip")))
    return columns("de", archive.read("train.conll2003").decode())


def stockmark():
    for row in json.loads(text_of("stockmarkteam/ner-wikipedia-dataset", "ner.json")):
        yield from_spans("ja", row["text"], [(*each["span"], TAGS.get(each["type"], "O")) for each in row["entities"]])


def kyoto():
    repository = "ku-nlp/WikipediaAnnotatedCorpus"
    for name in text_of(repository, "id/train.id").split():
        for sentence in text_of(repository, f"knp/{name[:8]}/{name}.knp").split("EOS\n"):
            rows = []
            for line in sentence.splitlines():
                if not line.startswith(("# ", "* ", "+ ")) and line.split(" ")[0]:
                    entity = regex.search(r"<NE:(\w+):(head|single)?", line)
                    rows.append((line.split(" ")[0], f"{'B' if entity[2] else 'I'}-{entity[1]}" if entity else "O"))
            if rows:
                yield from_tags("ja", rows, TAGS)


def fact_ru():
    repository = "dialogue-evaluation/factRuEval-2016"
    for path in paths_in(repository, regex.compile(r"^devset/.*\.spans$")):
        text, spans = text_of(repository, path.replace(".spans", ".txt")), []
        for _, kind, start, length, *_ in (line.split() for line in text_of(repository, path).splitlines()):
            start, end = int(start), int(start) + int(length)
            label = {"org_name": "ORGANIZATION", "loc_name": "LOCATION", "org_descr": OTHER, "loc_descr": OTHER}.get(
                kind
            )
            label = "PERSON" if kind in ("name", "surname", "patronymic", "nickname") else label
            if label:
                spans.append([start, end, label])
        joined = []
        for span in sorted(spans, key=lambda span: (span[0], -span[1])):
            if joined and span[2] == joined[-1][2] == "PERSON" and text[joined[-1][1] : span[0]] == " ":
                joined[-1][1] = span[1]
            else:
                joined.append(span)
        for line in regex.finditer(r".+", text):
            inside = [span for span in joined if line.start() <= span[0] and span[1] <= line.end()]
            yield from_spans(
                "ru", line[0], [(start - line.start(), end - line.start(), label) for start, end, label in inside]
            )


SOURCES = {
    "en-wnut17": lambda: posts("wnut17"),
    "en-broad-twitter": lambda: posts("broad-twitter"),
    **{
        f"{language}-wikiann": lambda language=language: wikiann(language)
        for language in ("en", "de", "fr", "nl", "pt")
    },
    "de-mobie": mobie,
    "pt-bosque": bosque,
    "ru-factrueval": fact_ru,
    "ja-gsd": lambda: columns("ja", text_of("megagonlabs/UD_Japanese-GSD", "stanza/train.bio")),
    "ja-stockmark": stockmark,
    "ja-kyoto": kyoto,
    "zh-gsd": lambda: universal("zh", "UNER_Chinese-GSDSIMP", "zh_gsdsimp"),
    "zh-weibo": lambda: columns(
        "zh", text_of("hltcoe/golden-horse", "data/weiboNER_2nd_conll.train"), clean=lambda word: word[0]
    ),
}

if __name__ == "__main__":
    documents.write_missing(WORK / "annotated", SOURCES)
