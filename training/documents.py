"""Labelled text. A document is {language, pieces}, and a piece is [text, label] or [text, label, chance].

A label lists the kinds that would be right, as in `ORGANIZATION|O`. `O` is no personal data, and `?` allows any kind.
With a chance, the piece is `O` for the rest of that chance.
"""

import json
import os
import random
from pathlib import Path

import regex

WORK = Path(os.environ["WORK"])
PROJECT = Path(__file__).parent.parent
ASSETS = PROJECT / "libs/pii/assets"
LANGUAGES = sorted(path.stem for path in (ASSETS / "languages").glob("*.txt"))
SPACELESS = ("ja", "zh")
NAMES = ("PERSON", "ORGANIZATION", "LOCATION")
WORD = regex.compile(r"[\p{L}\p{M}]+")

# What public sets leave unlabelled although it may be personal.
OPEN_QUESTIONS = [
    (regex.compile(r"(?<=@)\w+|(?<=\bu/)\w+"), "?"),
    (
        regex.compile(
            r"\d{1,4}[./:-]\d{1,2}(?:[./:-]\d{2,4})?|(?:\d\d?(?:st|nd|rd|th|er|\.)? (?:de |of )?\p{L}{3,} (?:de )?)?"
            r"\b(?:1[5-9]|20)\d\d\b|\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]* \d\d?(?:st|nd|rd|th)?,?|"
            r"\d+ ?[年月日歳才岁]|\d+(?=[ -](?:years?[ -]old|yo|ans|años|anni|jaar|jarige|Jahre|jährig|lat|anos|лет|год))"
        ),
        "O|DATE_TIME|AGE",
    ),
    (regex.compile(r"\d[\d ().-]{8,}\d"), "?"),
]


def read(path):
    with open(path, encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def write(path, rows):
    """The file appears only when it is whole, so a step that was cut short runs again."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    with open(partial, "w", encoding="utf-8", errors="replace") as out:
        out.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    partial.rename(path)


def write_missing(folder, sources):
    for name, rows in sources.items():
        path = folder / f"{name}.jsonl"
        if not path.exists():
            random.seed(0)
            write(path, rows())


def from_spans(language, text, spans, questions=OPEN_QUESTIONS):
    """`spans` are (start, end, label[, chance]). Of two that overlap, the first stands."""
    spans = [*spans, *((*found.span(), label) for pattern, label in questions for found in pattern.finditer(text))]
    taken, kept = bytearray(len(text)), []
    for span in spans:
        start, end = span[:2]
        if end > start and not any(taken[start:end]):
            taken[start:end] = b"\1" * (end - start)
            kept.append(span)
    pieces, copied = [], 0
    for start, end, *label in sorted(kept):
        pieces += [[text[copied:start], "O"], [text[start:end], *label]]
        copied = end
    pieces.append([text[copied:], "O"])
    return {"language": language, "pieces": [piece for piece in pieces if piece[0]]}


def from_tags(language, rows, labels):
    """`rows` are (word, IOB tag). `labels` gives the label for each kind of tag that is not plain text."""
    text, spans = "", []
    for word, tag in rows:
        is_attached = language in SPACELESS or word in ",.;:!?)»%" or word[0] in "'’" or text[-1:] in "(«'’"
        text += "" if is_attached else " "
        label = labels.get(tag[2:])
        if label and tag[0] == "I" and spans and spans[-1][1] >= len(text) - 1:
            spans[-1][1] = len(text) + len(word)
        elif label:
            spans.append([len(text), len(text) + len(word), label])
        text += word
    return from_spans(language, text, map(tuple, spans))
