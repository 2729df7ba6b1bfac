"""What is known of words before training. Writes libs/pii/assets/word-uses.bin and WORK/pieces.npz.

A word's uses are a byte: how common it is as an everyday word, a person's name, a place and a firm, in two bits each.
Pieces are XLM-RoBERTa's, with their embeddings reduced.
"""

import json
import unicodedata
from collections import Counter, defaultdict
from pathlib import Path

import jieba
import numpy as np
import regex
import torch
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from spacy.strings import StringStore
from spacy.vectors import Vectors

import documents
import names
from documents import ASSETS, NAMES, SPACELESS, WORD, WORK
from teach import MODELS, model_folder

USES = ("O", "PERSON", "LOCATION", "ORGANIZATION")
# A use is rare, known or common if the word is among so many of its language's most frequent.
KNOWN, COMMON = 150_000, 20_000
PIECE_WIDTH = 160
READABLE = regex.compile(r"▁?(?:[\p{Latin}\p{Cyrillic}]+|[\p{Han}\p{Hiragana}\p{Katakana}ー]+|\p{P})")


def key_of(word):
    """As `fold` in libs/pii/src/text/characters.ts."""
    return "".join(char if char >= "\u2000" else unicodedata.normalize("NFD", char.lower())[0] for char in word)


def hash_of(key):
    """As libs/pii/src/model/word-table.ts hashes it, with the lowest bit left free."""
    value = 0x811C9DC5
    for char in key:
        value = ((value ^ ord(char)) * 0x01000193) & 0xFFFFFFFF
    return (value ^ (value >> 15)) & 0xFFFFFFFE


def seen_uses(language):
    """For each spelling, how often it has each use in the labelled text and the lists of names."""
    counts = defaultdict(Counter)
    for path in [*WORK.glob(f"*/{language}-*.jsonl"), *WORK.glob("annotated/*-wikiann.jsonl")]:
        for document in documents.read(path):
            for text, label, *_ in document["pieces"]:
                words = WORD.findall(text)
                if label == "O" and document["language"] == language and "wikiann" not in path.name:
                    for word in words:
                        counts[word]["O"] += 1
                # Long names of places and firms are mostly everyday words.
                elif label in NAMES and len(words) <= (3 if label == "PERSON" else 1):
                    for word in words:
                        counts[word][label] += word[0].isupper()
    for use, listed in (("PERSON", names.listed_people()), ("LOCATION", names.listed_towns())):
        for word in listed:
            counts[word][use] += 0.5
    return counts


def guessed_uses(language):
    """Learns from the words that were seen what a word vector says of a word's use, and gives that for all."""
    folder = model_folder(language) / "vocab"
    strings = StringStore().from_disk(folder / "strings.json")
    vectors = Vectors(strings=strings).from_disk(folder, exclude=["strings"])
    spellings = {strings[key]: row for key, row in vectors.key2row.items() if key in strings}
    spellings = {word: row for word, row in spellings.items() if WORD.fullmatch(word) and 1 < len(word) <= 24}
    counts, words = seen_uses(language), list(spellings)
    if all(word.islower() for word in words[:1000]):
        for word in [word for word in counts if not word.islower()]:
            counts[word.lower()] += counts[word]
    rows = torch.tensor(list(spellings.values()))
    data = torch.nn.functional.normalize(torch.from_numpy(vectors.data), dim=1) * 17
    cases = torch.tensor([[word.islower(), word.istitle(), word.isupper()] for word in words]) * 3.0
    seen = torch.tensor([index for index, word in enumerate(words) if sum(counts.get(word, {}).values())])
    targets = torch.tensor([[float(counts[words[index]][use]) for use in USES] for index in seen])
    targets /= targets.sum(1, keepdim=True)
    # Far more capitalised names than capitalised everyday words have been seen.
    weights = 1 + 2 * targets[:, 0] * (cases[seen, 0] == 0)

    def inputs(at):
        return torch.cat([data[rows[at]], cases[at]], 1)

    model = torch.nn.Sequential(
        torch.nn.Dropout(0.15), torch.nn.Linear(303, 48), torch.nn.ReLU(), torch.nn.Linear(48, 4)
    )
    optimiser = torch.optim.AdamW(model.parameters(), 2e-3)
    for _ in range(1200):
        at = torch.randint(len(seen), (256,))
        (
            torch.nn.functional.cross_entropy(model(inputs(seen[at])), targets[at], reduction="none") * weights[at]
        ).mean().backward()
        optimiser.step()
        optimiser.zero_grad()
    with torch.no_grad():
        chances = torch.cat([model.eval()(inputs(at)).softmax(1) for at in torch.arange(len(words)).split(50_000)])
    return words, chances.numpy()


def add_guesses(language, uses):
    words, chances = guessed_uses(language)
    sure = {use: [word for word, chance in zip(words, chances[:, USES.index(use)]) if chance > 0.85] for use in USES}
    documents.write(WORK / "words" / f"{language}.jsonl", [sure])
    keys, places = np.unique([key_of(word) for word in words], return_inverse=True)
    frequencies = np.zeros((len(keys), len(USES)))
    np.add.at(frequencies, places, chances * (chances > 0.2) / np.arange(1, len(words) + 1)[:, None])
    # A name that is sometimes typed in lower case is no everyday word.
    frequencies *= frequencies > 0.15 * frequencies.max(1, keepdims=True)
    levels = (frequencies > 0).astype(int) + (frequencies > 1 / KNOWN) + (frequencies > 1 / COMMON)
    for key, row in zip(keys.tolist(), levels.tolist()):
        uses[key] = list(map(max, uses[key], row))


def spaceless_words():
    """(word, use, level) from the dictionaries of Chinese and Japanese."""
    for line in (Path(jieba.__file__).parent / "dict.txt").read_text().splitlines():
        word, count, tag = line.split()
        use = {"nr": "PERSON", "nrt": "PERSON", "nrfg": "PERSON", "ns": "LOCATION", "nt": "ORGANIZATION"}.get(tag, "O")
        yield "zh", word, use, 1 + (int(count) > 10) + (int(count) > 300)
    for word, use, level in names.japanese_words():
        yield "ja", word, use, level


def write_uses():
    uses = defaultdict(lambda: [0] * len(USES))
    for language in MODELS.keys() - {"en", "wiki", *SPACELESS}:
        add_guesses(language, uses)
    sure = {language: defaultdict(list) for language in SPACELESS}
    for language, word, use, level in spaceless_words():
        if len(word) <= 8:
            uses[word][USES.index(use)] = max(uses[word][USES.index(use)], level)
            if level > 1:
                sure[language][use].append(word)
    for language in SPACELESS:
        documents.write(WORK / "words" / f"{language}.jsonl", [sure[language]])
    table = {hash_of(key): sum(level << 2 * at for at, level in enumerate(levels)) for key, levels in uses.items()}
    write_bytes_by_hash("word-uses.bin", table)


def write_bytes_by_hash(name, table):
    hashes = sorted(table)
    rows = bytes(table[each] for each in hashes) + bytes(-len(hashes) % 4)
    (ASSETS / name).write_bytes(np.array([len(hashes), *hashes], "<u4").tobytes() + rows)


def write_pieces():
    """A piece stands for all its spellings. It has the embedding and the frequency of a lower-case and of a capitalised one."""
    model = "FacebookAI/xlm-roberta-base"
    vocabulary = json.loads(Path(hf_hub_download(model, "tokenizer.json")).read_text())["model"]["vocab"]
    with safe_open(hf_hub_download(model, "model.safetensors"), "pt") as weights:
        embeddings = weights.get_tensor("roberta.embeddings.word_embeddings.weight")
    forms = defaultdict(lambda: [None, None])
    for index in sorted(range(len(vocabulary)), key=lambda index: -vocabulary[index][1]):
        piece = vocabulary[index][0]
        if READABLE.fullmatch(piece):
            # Only words that stand between spaces have a beginning of their own.
            key = key_of(piece if regex.match(r"▁[\p{Latin}\p{Cyrillic}]", piece) else piece.lstrip("▁"))
            slots = forms[hash_of(key)]
            slots[piece != piece.lower()] = slots[piece != piece.lower()] or index
    hashes = sorted(forms)
    rows = torch.tensor([[index or 0 for index in forms[each]] for each in hashes])
    used = embeddings[rows[rows > 0]]
    mean = used.mean(0)
    scales, axes = torch.linalg.eigh((used - mean)[::4].T.cov())
    reduced = (embeddings - mean) @ (axes[:, -PIECE_WIDTH:] / scales[-PIECE_WIDTH:] ** 0.35)
    reduced /= reduced[rows[rows > 0]].std()
    frequency = torch.tensor([score for _, score in vocabulary])[rows] + 15
    features = torch.cat([reduced[rows], frequency[..., None].expand(-1, -1, 4), torch.ones(len(rows), 2, 4) * 2], 2)
    features = (features * (rows > 0)[..., None]).flatten(1)
    np.savez(WORK / "pieces.npz", hashes=np.array(hashes, "<u4"), features=features.half().numpy())


if __name__ == "__main__":
    torch.manual_seed(0)
    if not (WORK / "pieces.npz").exists():
        write_uses()
        write_pieces()
