"""Turns all the labelled text into one stream of tokens, with a table of what the tagger sees of each spelling."""

import pickle
import random
from multiprocessing import Pool

import numpy as np

import documents
import features
from documents import TAGS
from settings import ANNOTATED, WORK, scaled

COMMON_WORDS, RARE_WORDS = scaled(32_000), 450_000
MISREADINGS = [
    ("l", "1"),
    ("i", "l"),
    ("o", "0"),
    ("O", "0"),
    ("m", "rn"),
    ("rn", "m"),
    ("e", "c"),
    ("S", "5"),
    ("I", "l"),
    ("h", "b"),
    ("n", "u"),
    ("a", "o"),
    ("t", "f"),
    ("B", "8"),
    ("E", "F"),
    ("d", "cl"),
]


def misread(word):
    """A slip of OCR, or of a typist."""
    slips = [pair for pair in MISREADINGS if pair[0] in word]
    if slips and random.random() < 0.6:
        return word.replace(*random.choice(slips), 1)
    if len(word) < 4:
        return word
    at = random.randrange(1, len(word) - 1)
    return word[:at] + random.choice(["", word[at] * 2, random.choice("aeinrst")]) + word[at + 1 :]


def tokenise(rows):
    spellings, ids, gaps, tags, lengths = {}, [], [], [], []
    for row in rows:
        text, bounds, previous = row["text"], documents.token_bounds(row["text"]), 0
        for start, end in bounds.tolist():
            ids.append(spellings.setdefault(text[start:end], len(spellings)))
            gaps.append(features.gap_of(text[previous:start]))
            previous = end
        tags.append(documents.tags_of(row, bounds))
        lengths.append(len(bounds))
    return list(spellings), np.array(ids, np.int32), np.array(gaps, np.int8), np.concatenate(tags), np.array(lengths)


def describe(spelling):
    key = features.key_of(spelling)
    trigrams = features.trigram_rows(key)
    return (
        key,
        features.shape_of(spelling),
        np.array(trigrams + [features.TRIGRAM_ROWS] * (features.MAX_TRIGRAMS - len(trigrams)), np.int16),
    )


spellings = {}


def ids_of(words):
    return np.array([spellings.setdefault(word, len(spellings)) for word in words], np.int32)


def stream(rows, chances=None):
    """Spelling, gap and tag of each token, the chance of each tag (all 0 if unsure), and where documents start."""
    with Pool() as pool:
        parts = pool.map(tokenise, [rows[at : at + 5000] for at in range(0, len(rows), 5000)])
    ids = np.concatenate([ids_of(words)[local] for words, local, *_ in parts])
    gaps, tags, lengths = (np.concatenate([part[index] for part in parts]) for index in (2, 3, 4))
    starts = np.zeros(len(ids) + 1, bool)
    starts[np.cumsum(lengths) - lengths] = True
    if chances is None:
        chances = (tags[:, None] == np.arange(TAGS)).astype(np.float16)
    return {"ids": ids, "gaps": gaps, "tags": tags, "starts": starts[:-1], "chances": chances}


def word_tables(keys, training, values):
    """Numbers the words: 0 is unknown, then come the common ones, then the rare ones, each with its vectors' rows."""
    vectors = np.load(WORK / "vectors.npz")
    in_vectors = {key: index for index, key in enumerate(vectors["keys"].tobytes().decode().split("\n"))}
    distinct, key_ids = np.unique(np.array(keys, dtype=object), return_inverse=True)
    counts = np.bincount(key_ids[training["ids"]], minlength=len(distinct))
    common = distinct[np.argsort(-counts)[:COMMON_WORDS]].tolist()
    listed = [
        {features.key_of(word) for value in values[kind] for word in documents.TOKEN.findall(value)}
        for kind in ("people", "places")
    ]
    by_rank = np.array(list(in_vectors), dtype=object)[np.argsort(-vectors["ranks"].max(1).astype(int), kind="stable")]
    by_hash = {}
    for key in [*common, *sorted(listed[0] | listed[1]), *by_rank]:
        by_hash.setdefault(features.word_hash(key), key)
    words = ["", *by_hash.values()][: 1 + COMMON_WORDS + RARE_WORDS]
    at = np.array([in_vectors.get(word, -1) for word in words])
    rows, ranks = (vectors[name][at] * (at >= 0)[:, None] for name in ("rows", "ranks"))
    flags = np.array([[word in each for each in listed] for word in words])
    numbers = {word: number for number, word in enumerate(words)}
    return words, {
        "word": np.array([numbers.get(key, 0) for key in keys]),
        "vectors": vectors["vectors"],
        "vector_rows": rows,
        "facts": np.concatenate([ranks / 64, ranks > 0, flags], 1).astype(np.float32),
    }


def ordinary_words(words, word_of, training):
    """Words that in lower case are mostly not names, such as `mark` and `hill`."""
    lower = np.array([spelling.islower() for spelling in spellings])[training["ids"]]
    at, outside = word_of[training["ids"]][lower], training["chances"][lower, 0] > 0.5
    plain, named = (np.bincount(at[part], minlength=len(words)) for part in (outside, ~outside))
    return (plain >= 5) & (plain > 3 * named)


if __name__ == "__main__":
    with open(WORK / "taught.pickle", "rb") as taught:
        texts, chances = pickle.load(taught)
    annotated, held_out = documents.read_annotated(ANNOTATED)
    synthetic, swapped = (documents.read(WORK / name) for name in ("synthetic.jsonl.gz", "swapped.jsonl.gz"))
    values = documents.read(WORK / "values.jsonl.gz")[0]
    parts = [stream([{"text": text, "spans": []} for text in texts], chances), stream(swapped)]
    parts += [stream(synthetic[: scaled(len(synthetic))])] * 2 + [stream(annotated)] * 4
    tokens = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    # A hopeful check: copies of these passages, with other names, stay in the swapped text.
    kept_back = scaled(200_000)
    training = {name: column[kept_back:] for name, column in tokens.items()}
    checks = {
        source: stream([row for row in held_out if row["source"] == source])
        for source in sorted({row["source"] for row in held_out})
    }
    checks["teacher's prose"] = {name: column[:kept_back] for name, column in tokens.items()}
    checks["teacher's prose"]["tags"] = tokens["chances"][:kept_back].argmax(1)

    tables = {kind: ids_of(word for word in values[kind] if word.isalpha()) for kind in ("people", "places")}
    originals = list(spellings)
    # Capitals can turn one letter into two, which is still one token.
    tables["variants"] = np.stack(
        [ids_of(map(vary, originals)) for vary in (str, str.lower, str.upper, str.capitalize, misread)]
    )
    with Pool() as pool:
        keys, shapes, trigrams = zip(*pool.map(describe, spellings, chunksize=10_000))
    words, by_word = word_tables(keys, training, values)
    tables |= by_word | {"shape": np.array(shapes), "trigrams": np.stack(trigrams)}
    tables["ordinary"] = ordinary_words(words, tables["word"], training)
    tables["hashes"] = np.array([features.word_hash(word) for word in words])
    tables["ends_sentence"] = np.array([spelling in ".!?" for spelling in spellings])
    print(len(training["ids"]), "tokens,", len(spellings), "spellings,", len(words), "words")
    with open(WORK / "corpus.pickle", "wb") as out:
        pickle.dump((training, checks, tables), out, protocol=5)
