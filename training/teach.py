"""Has spaCy's models and the shipped tagger label public text. Writes WORK/taught/SOURCE.jsonl.

Where the teachers disagree, either answer is right.
"""

import csv
import html
import io
import json
import os
import random
import subprocess
from functools import cache
from pathlib import Path

import jieba.posseg
import regex
import spacy
import torch
import transformers

import documents
from documents import PROJECT, WORD, WORK, from_spans
from repositories import paths_in, text_of

MODELS = {
    "en": "en_core_web_lg",
    "de": "de_core_news_lg",
    "es": "es_core_news_md",
    "fr": "fr_core_news_md",
    "nl": "nl_core_news_md",
    "pl": "pl_core_news_md",
    "pt": "pt_core_news_md",
    "ru": "ru_core_news_lg",
    "zh": "zh_core_web_md",
    "wiki": "xx_ent_wiki_sm",
}
KINDS = {
    **dict.fromkeys(["PER", "PERSON", "persName", "nr", "nrt", "nrfg"], "PERSON"),
    **dict.fromkeys(["ORG", "orgName", "nt"], "ORGANIZATION"),
    **dict.fromkeys(["LOC", "GPE", "FAC", "placeName", "geogName", "ns"], "LOCATION"),
}
TOKEN = regex.compile(r"\p{Han}|[^\W\p{Han}]+")


def model_folder(language):
    return next(Path(os.environ["SPACY_MODELS"]).glob(f"**/{MODELS[language]}/*/config.cfg")).parent


@cache
def pipeline(language):
    unused = ["tok2vec", "tagger", "morphologizer", "parser", "senter", "attribute_ruler", "lemmatizer"]
    return spacy.load(model_folder(language), exclude=unused)


def by_spacy(language, texts):
    for doc in pipeline(language).pipe(texts, batch_size=128):
        yield [(each.start_char, each.end_char, KINDS[each.label_]) for each in doc.ents if each.label_ in KINDS]


def by_bert(texts):
    tagger = transformers.pipeline("ner", "dslim/bert-base-NER", aggregation_strategy="first", dtype=torch.bfloat16)
    # Texts of one length go faster together.
    ordered = sorted(set(texts), key=len)
    found = dict(zip(ordered, tagger(ordered, batch_size=32)))
    for text in texts:
        names = [each for each in found[text] if each["entity_group"] in KINDS]
        yield [(each["start"], each["end"], KINDS[each["entity_group"]]) for each in names]


def by_teachers(language, texts):
    if language == "en":
        return [by_spacy("en", texts), by_bert(texts)]
    if language == "zh":
        return [by_spacy("zh", texts), by_jieba(texts)]
    return [by_spacy(teacher, texts) for teacher in (language, "wiki") if teacher in MODELS]


def by_jieba(texts):
    for text in texts:
        spans, at = [], 0
        for word, tag in jieba.posseg.cut(text, HMM=False):
            if tag in KINDS:
                spans.append((at, at + len(word), KINDS[tag]))
            at += len(word)
        yield spans


def by_tagger(texts):
    command = ["npx", "tsx", PROJECT / "training/tag.ts"]
    lines = subprocess.run(command, input=json.dumps(texts), capture_output=True, text=True, check=True, cwd=PROJECT)
    return json.loads(lines.stdout)


def vote(language, text, opinions, proper=None):
    """`proper` is the offsets of the words that a treebank calls proper nouns."""
    by_offset = [{at: span for span in spans for at in range(*span[:2])} for spans in opinions]
    spans, previous = [], None
    for word in TOKEN.finditer(text):
        votes = [offsets.get(word.start()) for offsets in by_offset]
        kinds = {span[2] if span else "O" for span in votes}
        if proper is not None and word.start() in proper:
            kinds = {"?"} if kinds == {"O"} else kinds - {"O"}
        elif proper is not None and not any(span and proper.intersection(range(*span[:2])) for span in votes):
            is_doubtful = "O" not in kinds and word[0][0].isupper() and word.start() > 0
            kinds = kinds | {"O"} if is_doubtful else {"O"}
        label = "|".join(sorted(kinds))
        if spans and votes == previous and any(votes) and spans[-1][2] == label:
            spans[-1][1] = word.end()
        else:
            spans.append([word.start(), word.end(), label])
        previous = votes
    return from_spans(language, text, [tuple(span) for span in spans if span[2] != "O"])


def voted(language, texts):
    return [vote(language, text, opinions) for text, *opinions in zip(texts, *by_teachers(language, texts))]


def sentences(paragraphs):
    found = (each.strip() for text in paragraphs for each in regex.split(r"(?<=\p{Ll}{3}[.?!]) +(?=\p{Lu})|\n", text))
    return list(dict.fromkeys(each for each in found if len(each) > 12))


def treebank(language, name, *parts):
    repository = f"UniversalDependencies/UD_{name}"
    paths = paths_in(repository, regex.compile(rf"-ud-(?:{'|'.join(parts)})\.conllu$"))
    return parsed(language, repository, paths)


def web_english():
    repository, folder = "UniversalDependencies/UD_English-EWT", "not-to-release"
    names = text_of(repository, f"{folder}/file-lists/files.train").split()
    return parsed("en", repository, [f"{folder}/sources/{name}" for name in names])


def parsed(language, repository, paths):
    texts, propers = [], []
    for path in paths:
        for block in text_of(repository, path).strip().split("\n\n"):
            text = regex.search(r"# text = (.*)", block)[1].replace("``", "«").replace("&#39;&#39;", "»")
            names = regex.findall(r"(?m)^\d+\t([^\t]+)\t[^\t]+\tPROPN", block)
            texts.append(text)
            propers.append(
                {found.start() for name in names for found in regex.finditer(rf"\b{regex.escape(name)}", text)}
            )
    teachers = by_teachers(language, texts)
    return [vote(language, text, opinions, proper) for text, proper, *opinions in zip(texts, propers, *teachers)]


def chinese():
    rows = [
        row for part in ("trial", "dev") for row in json.loads(text_of("ymcui/cmrc2018", f"data/cmrc2018_{part}.json"))
    ]
    return voted("zh", [sentence for row in rows for sentence in regex.findall(r"[^。]+。", row["context_text"])])


def italian():
    corpus = text_of("dhfbk/simpitiki", "corpus/simpitiki-v1.xml")
    edits = (html.unescape(each) for each in regex.findall(r"(?s)<before>(.*?)</before>", corpus))
    texts = sentences(regex.sub(r"</?del>", "", each) for each in edits)
    return voted("it", [text for text in texts if "[...]" not in text])


def polish():
    articles = json.loads(text_of("ipipan/poquad", "data.json"))["data"]
    return voted("pl", sentences(each["context"] for article in articles for each in article["paragraphs"]))


def russian():
    """Wikinews articles, without the set's own labels."""
    paths = paths_in("nerel-ds/NEREL", regex.compile(r"^NEREL-v1.1/train/.*\.txt$"))
    return voted("ru", sentences(text_of("nerel-ds/NEREL", path) for path in paths))


def english(texts):
    """The shipped tagger's chances, which keeps what it knows, but higher or lower as spaCy agrees or not."""
    for text, names, others in zip(texts, by_tagger(texts), by_spacy("en", texts)):
        spans = []
        for start, end, kind, chance in names:
            is_confirmed = any(start < other[1] and other[0] < end for other in others)
            odds = chance / (1.001 - chance) * (2 if is_confirmed else 0.25)
            spans.append((start, end, kind, round(odds / (1 + odds), 2)))
        yield from_spans(
            "en", text, spans + [(start, end, f"O|{kind}") for start, end, kind in others if kind != "ORGANIZATION"]
        )


def varied():
    """English with other words of all kinds in it, and in lower case. Its labels keep what the tagger knows of rare words."""
    texts = [
        "".join(piece[0] for piece in row["pieces"])
        for path in sorted(WORK.glob("[at]*/en-*.jsonl"))
        for row in documents.read(path)[:10_000]
    ]
    texts = sentences(texts)
    vocabulary = pipeline("en").vocab
    words = [vocabulary.strings[key] for key in vocabulary.vectors.key2row]
    lists = {
        case: [word for word in words if word.isalpha() and len(word) > 2 and case(word)]
        for case in (str.islower, str.istitle, str.isupper)
    }

    def other(found):
        listed = next((lists[case] for case in lists if case(found[0])), None)
        if not listed or random.random() > (0.08 if found[0].islower() else 0.4):
            return found[0]
        return listed[int(200 * (len(listed) / 200) ** random.random()) - 1]

    texts = [regex.sub(r"\b\p{L}{4,}\b", other, random.choice(texts)) for _ in range(170_000)]
    texts = [text.lower() if random.random() < 0.15 else text for text in texts]
    for text, names in zip(texts, by_tagger(texts)):
        yield from_spans("en", text, [(start, end, kind, round(chance, 2)) for start, end, kind, chance in names])


def clinical(texts):
    """Both teachers take drugs and eponyms for people."""
    terms = {
        word.lower()
        for name in ("drug", "eponym", "shorthand")
        for word in WORD.findall((PROJECT / f"training/terms/en/{name}.txt").read_text())
    }
    for document in english(texts):
        for before, piece in zip([[""], *document["pieces"]], document["pieces"]):
            is_titled = regex.search(r"(?i)\b(?:dr|doctor|mr|mrs|ms|miss)\W*$", before[0])
            if piece[1] != "O" and not is_titled and terms.issuperset(WORD.findall(piece[0].lower()) or [""]):
                piece[1:] = ["O"]
        yield document


def rulings():
    blocks = text_of("elenanereiss/Legal-Entity-Recognition", "data/ler_dev.conll").split("\n\n")[:4000]
    texts = [
        regex.sub(r" (?=[,.;:)])|(?<=\() ", "", " ".join(line.split(" ")[0] for line in block.splitlines()))
        for block in blocks
    ]
    return voted("de", texts)


def chats():
    rows = json.loads(text_of("alexa/Topical-Chat", "conversations/valid_freq.json")).values()
    return [turn["message"] for row in rows for turn in row["content"]][:6000]


def sums():
    return [
        json.loads(line)["question"]
        for line in text_of("openai/grade-school-math", "grade_school_math/data/train.jsonl").splitlines()[:2000]
    ]


def table(repository, path, *names, delimiter=","):
    rows = csv.DictReader(io.StringIO(text_of(repository, path)), delimiter=delimiter)
    return [row[name] for row in rows for name in names]


def bookings():
    repository = "PolyAI-LDN/task-specific-datasets"
    paths = paths_in(repository, regex.compile(r"^span_extraction/.*/train_0\.json$"))
    texts = {row["userInput"].get("text", "") for path in paths for row in json.loads(text_of(repository, path))}
    return sorted(texts - {""}) + table(repository, "banking_data/train.csv", "text")[::2]


def split_sentences():
    lines = text_of("google-research-datasets/wiki-split", "tune.tsv").splitlines()
    return [regex.sub(r" (?=[,.;:)]|'s)|(?<=\() ", "", line.split("\t")[0]) for line in lines]


SOURCES = {
    "de-gsd": lambda: treebank("de", "German-GSD", "dev"),
    "es-gsd": lambda: treebank("es", "Spanish-GSD", "dev"),
    "fr-gsd": lambda: treebank("fr", "French-GSD", "dev"),
    "fr-sequoia": lambda: treebank("fr", "French-Sequoia", "train", "dev"),
    "it-markit": lambda: treebank("it", "Italian-MarkIT", "train", "dev"),
    "it-twittiro": lambda: treebank("it", "Italian-TWITTIRO", "train", "dev"),
    "it-parlamint": lambda: treebank("it", "Italian-ParlaMint", "train"),
    "it-simpitiki": italian,
    "pl-poquad": polish,
    "pt-gsd": lambda: treebank("pt", "Portuguese-GSD", r"train-0[0-7]\d\d"),
    "pt-porttinari": lambda: treebank("pt", "Portuguese-Porttinari", "dev"),
    "ru-wikinews": russian,
    "nl-lassy": lambda: treebank("nl", "Dutch-LassySmall", "dev"),
    "nl-alpino": lambda: treebank("nl", "Dutch-Alpino", "dev"),
    "pl-lfg": lambda: treebank("pl", "Polish-LFG", "dev"),
    "ru-gsd": lambda: treebank("ru", "Russian-GSD", "dev"),
    "ru-taiga": lambda: treebank("ru", "Russian-Taiga", "dev"),
    "zh-cmrc": chinese,
    "en-web": web_english,
    "en-gap": lambda: english(
        table("google-research-datasets/gap-coreference", "gap-development.tsv", "Text", delimiter="\t")
    ),
    "en-wikisplit": lambda: english(split_sentences()),
    "en-bookings": lambda: english(bookings()),
    "de-rulings": rulings,
    "en-chats": lambda: english(chats()),
    "en-sums": lambda: english(sums()),
    "en-clinic-visits": lambda: clinical(table("wyim/aci-bench", "data/challenge_data/train.csv", "note")),
    "en-clinic": lambda: clinical(
        table("abachaa/MTS-Dialog", "Main-Dataset/MTS-Dialog-TrainingSet.csv", "section_text", "dialogue")
    ),
    "en-varied": varied,
}

if __name__ == "__main__":
    documents.write_missing(WORK / "taught", SOURCES)
