"""Trains the teacher, RoBERTa, and has it label the generated text.

It learns from the annotated posts, the filled templates, and prose labelled by a news tagger.
"""

import pickle
import random
import re

import numpy as np
from transformers import AutoModelForTokenClassification

import documents
import encoder
from documents import TAGS, UNSURE, join, span
from settings import ANNOTATED, DEVICE, WORK, optimise, pretrained, scaled

NEWS_TAGGER, TEACHER = pretrained("dslim/bert-base-NER"), pretrained("FacebookAI/roberta-base")
NEWS_KINDS = {"PER": "PERSON", "ORG": "ORGANIZATION", "LOC": "LOCATION"}
STREET = re.compile(
    r"\b\d{1,5} (?:[A-Z0-9][\w.]* ){1,3}(?:St|Street|Ave|Avenue|Rd|Road|Blvd|Boulevard|Drive|Lane|Way)\b"
)
VALUES = documents.read(WORK / "values.jsonl.gz")[0]


def label_as_news(texts):
    """Keeps the news tagger's labels where it is sure. Its fourth kind, such as nationalities, is not personal."""
    model = AutoModelForTokenClassification.from_pretrained(NEWS_TAGGER).to(DEVICE).eval()
    names = [model.config.id2label[index] for index in range(model.config.num_labels)]
    kinds = [None, *NEWS_KINDS.values()]
    to_kind = np.array([[NEWS_KINDS.get(name[2:]) == kind for kind in kinds] for name in names], dtype=np.float32)
    rows = [{"text": text, "spans": []} for text in texts]
    for row, chances in zip(rows, encoder.predict(model, encoder.encode(NEWS_TAGGER, rows))):
        text, spans = row["text"], row["spans"]
        by_kind = chances @ to_kind
        bounds = documents.token_bounds(text)
        for index in np.flatnonzero(by_kind[:, 0] < 0.95):
            start, end = bounds[index].tolist()
            label = kinds[by_kind[index].argmax()] if by_kind[index].max() > 0.9 else None
            if spans and spans[-1]["label"] == label and text[spans[-1]["end"] : start] in ("", " "):
                spans[-1]["end"] = end
            else:
                spans.append(span(start, end, label or UNSURE))
        for match in STREET.finditer(text):
            spans[:] = [each for each in spans if each["end"] <= match.start() or each["start"] >= match.end()]
            spans.append(span(*match.span(), "STREET_ADDRESS"))
        spans.sort(key=lambda each: each["start"])
    return rows


def swap_values(row):
    """Puts invented values, of many cultures, in the place of those in a document."""
    pieces, copied = [], 0
    for each in row["spans"]:
        before, value, label = (
            row["text"][copied : each["start"]],
            row["text"][each["start"] : each["end"]],
            each["label"],
        )
        if label == "LOCATION" and before.endswith((" at ", " to ", " in ")) and random.random() < 0.25:
            label = "STREET_ADDRESS"
        slots = {
            "PERSON": ["name"] if " " in value else ["first", "last"],
            "ORGANIZATION": ["org"],
            "LOCATION": ["city"],
            "STREET_ADDRESS": ["address", "street"],
        }.get(label)
        pieces += [(before, None), (random.choice(VALUES[random.choice(slots)]) if slots else value, label)]
        copied = each["end"]
    return join([*pieces, (row["text"][copied:], None)])


def vary_case(row):
    text = random.choices([str, str.lower, str.upper], [75, 20, 5])[0](row["text"])
    return {**row, "text": text} if len(text) == len(row["text"]) else row


def losses(model, encoded, batches):
    random.shuffle(batches)
    for indices in batches:
        yield encoder.loss_of(model, [encoded[index] for index in indices])


def train(model, rows, rate):
    encoded = encoder.encode(TEACHER, [vary_case(row) for row in random.sample(rows, len(rows))])
    batches = encoder.batches_by_length(encoded, 96)
    optimise(model, losses(model, encoded, batches), len(batches), rate)
    for source in sorted({row["source"] for row in held_out}):
        encoded = encoder.encode(TEACHER, [row for row in held_out if row["source"] == source])
        chances = np.concatenate(encoder.predict(model, encoded))
        documents.report(f"teacher on {source}", 1 - chances[:, 0], np.concatenate([tags for _, _, tags in encoded]))


prose, comments = (documents.read(WORK / name) for name in ("prose.jsonl.gz", "comments.jsonl.gz"))
annotated, held_out = (rows[: scaled(len(rows))] for rows in documents.read_annotated(ANNOTATED))
synthetic = documents.read(WORK / "synthetic.jsonl.gz")[: scaled(25_000)]
news = label_as_news(prose[: scaled(60_000)])
swapped = [swap_values(row) for row in news]
documents.write(WORK / "swapped.jsonl.gz", swapped)

teacher = AutoModelForTokenClassification.from_pretrained(TEACHER, num_labels=TAGS).to(DEVICE)
train(teacher, news[: scaled(30_000)] + swapped[-scaled(8000) :] + synthetic + 4 * annotated, 6e-5)

texts = prose + [line for thread in comments for line in thread.split("\n") if line.strip()]
chances = encoder.predict(teacher, encoder.encode(TEACHER, [{"text": text, "spans": []} for text in texts]))
with open(WORK / "taught.pickle", "wb") as out:
    pickle.dump((texts, np.concatenate(chances)), out)
