"""Labelled text, as {text, spans: [{start, end, label}]} with offsets in code points, and its tokens."""

import gzip
import json
from pathlib import Path

import numpy as np
import regex

KINDS = ["PERSON", "ORGANIZATION", "LOCATION", "STREET_ADDRESS"]
# Tag 0 is outside any name; kind k begins with tag 2k + 1 and goes on with 2k + 2.
TAGS = 1 + 2 * len(KINDS)
UNSURE = "UNSURE"
NO_TAG = -100

# The same as libs/pii/src/text/tokens.ts. Scripts without spaces give a token for each character.
TOKEN = regex.compile(r"(?V1)[[\p{L}\p{M}\p{N}]--[\u0e00-\u0eff\u2e80-\u9fff]]+|\S")
HANDLE = regex.compile(r"@\w+|https?://\S+")


def read(path):
    with (gzip.open if str(path).endswith(".gz") else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def write(path, rows):
    with gzip.open(path, "wt", encoding="utf-8", compresslevel=1) as out:
        out.writelines(json.dumps(row) + "\n" for row in rows)


def span(start, end, label):
    return {"start": start, "end": end, "label": label}


def join(pieces):
    """Makes a document of (text, label or None) pairs."""
    text, spans = "", []
    for piece, label in pieces:
        if label and piece:
            spans.append(span(len(text), len(text) + len(piece), label))
        text += piece
    return {"text": text, "spans": spans}


def token_bounds(text):
    return np.array([match.span() for match in TOKEN.finditer(text)], dtype=np.int32).reshape(-1, 2)


def tags_of(document, bounds):
    tags = np.zeros(len(bounds), dtype=np.int8)
    for each in document["spans"]:
        inside = np.flatnonzero((bounds[:, 1] > each["start"]) & (bounds[:, 0] < each["end"]))
        if each["label"] == UNSURE:
            tags[inside] = NO_TAG
        elif each["label"] in KINDS:
            tags[inside] = 2 * KINDS.index(each["label"]) + 2
            tags[inside[:1]] -= 1
    return tags


def read_annotated(folder):
    """The public training sets, as (training, held out). Handles and links are left to the rules."""
    training, held_out = [], []
    for path in sorted(Path(folder).glob("*.jsonl")):
        for index, row in enumerate(read(path)):
            units = row["text"].encode("utf-16-le", "surrogatepass")

            def point(offset):
                return len(units[: 2 * offset].decode("utf-16-le", "replace"))

            spans = [span(point(s["start"]), point(s["end"]), s["label"]) for s in row["spans"]]
            spans += [span(*match.span(), UNSURE) for match in HANDLE.finditer(row["text"])]
            document = {"text": row["text"], "spans": spans, "source": path.stem}
            (held_out if index % 8 == 0 else training).append(document)
    return training, held_out


def report(name, chance, tags):
    """Prints precision, recall and name recall over tokens, for several thresholds on the chance of any name."""
    scored = tags != NO_TAG
    wanted, person = tags > 0, (tags == 1) | (tags == 2)
    cells = []
    for threshold in (0.5, 0.3, 0.2, 0.1, 0.05):
        found = (chance >= threshold) & scored
        shares = [
            (found & part).sum() / max(whole.sum(), 1)
            for part, whole in [(wanted, found), (wanted, wanted), (person, person)]
        ]
        cells.append(f"{threshold}: " + "/".join(f"{100 * share:.1f}" for share in shares))
    print(name, " ".join(cells), flush=True)
