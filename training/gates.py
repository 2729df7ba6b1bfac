"""Fits the gates that stop most tokens early in the tagger, and tunes the later blocks to their stopped neighbours.

A gate is a linear guess, from a token's state, at whether the whole network would take it for part of a name. The
network without gates is the teacher, so this needs no labels. It runs on a CPU.
"""

import random
from functools import cache

import numpy as np
import torch
from torch import nn

import documents
import features
from network import (
    CODE_WIDTH,
    DILATIONS,
    OUTPUT_WIDTH,
    STATE_STEPS,
    TABLE_STEPS,
    WEIGHT_STEPS,
    WIDTH,
    fixed,
    layer_bytes,
)
from settings import ANNOTATED, WORK, optimise, scaled

CHARACTERS_PER_SOURCE = max(20_000, scaled(1_500_000))
STEPS, BATCH = scaled(1000), 4096
# A token is wanted from this chance up, which is well under the default threshold. A gate may stop this share of those.
WANTED, LOST = 0.05, 0.001


def read_words(name, width):
    data = (WORK / name).read_bytes()
    count = int.from_bytes(data[:4], "little")
    hashes = np.frombuffer(data, "<u4", count, 4) & 0xFFFFFFFE
    return dict(zip(hashes.tolist(), np.frombuffer(data, "i1", offset=4 + 4 * count).reshape(count, width)))


def read_layer(file, inputs, outputs=WIDTH):
    bias = np.fromfile(file, "<i4", outputs) / WEIGHT_STEPS / STATE_STEPS
    weights = np.fromfile(file, "<i2", inputs * outputs).reshape(outputs // 8, -1, 8, 2).transpose(0, 2, 1, 3)
    layer = nn.Linear(inputs, outputs)
    layer.weight.data = torch.tensor(weights.reshape(outputs, inputs) / WEIGHT_STEPS).float()
    # Less the half step that layer_bytes adds for rounding.
    layer.bias.data = torch.tensor(bias - 0.5 / STATE_STEPS).float()
    return layer


common, rare = read_words("common-words.bin", WIDTH), read_words("rare-words.bin", CODE_WIDTH)
with open(WORK / "network.bin", "rb") as file:
    trigrams, shapes = (
        np.fromfile(file, "i1", rows * WIDTH).reshape(rows, WIDTH).astype("f4")
        for rows in (features.TRIGRAM_ROWS, features.SHAPE_ROWS)
    )
    blocks = [(read_layer(file, 3 * WIDTH), read_layer(file, WIDTH)) for _ in DILATIONS]
    output = read_layer(file, WIDTH, OUTPUT_WIDTH)


@cache
def embed(token, gap):
    key = features.key_of(token)
    word = features.word_hash(key)
    row = shapes[features.shape_of(token) * features.GAPS + gap].copy()
    if word in common:
        row += common[word]
    else:
        row += trigrams[features.trigram_rows(key)].sum(0)
        row[:CODE_WIDTH] += rare.get(word, 0)
    return row / TABLE_STEPS


def sample(rows):
    texts = [row["text"] for row in random.sample(rows, len(rows))]
    count = np.searchsorted(np.cumsum([len(text) for text in texts]), CHARACTERS_PER_SOURCE)
    return [random.choices([text, text.lower(), text.upper()], [7, 2, 1])[0] for text in texts[:count]]


def tokens_of(text):
    previous = None
    for start, end in documents.token_bounds(text).tolist():
        yield embed(text[start:end], features.gap_of("\n" if previous is None else text[previous:start]))
        previous = end


def change(block, state, texts, at):
    """What a block adds to the tokens `at`. The others keep their state, which their neighbours still see."""
    (mixer, update), step = blocks[block], DILATIONS[block]
    taps = [(at + shift) % len(state) for shift in (-step, 0, step)]
    return update(mixer(torch.cat([state[tap] * (texts[tap] == texts[at])[:, None] for tap in taps], 1)).relu())


def advance(block, state, at):
    return state.index_add_(0, at, torch.cat([change(block, state, text_of, part) for part in at.split(BATCH)]))


def fit(rows, wanted):
    """Logistic regression by Newton's method. Gives weights and the least sum that passes."""
    rows = torch.cat([rows, torch.ones(len(rows), 1)], 1)
    weights = torch.zeros(WIDTH + 1)
    for _ in range(10):
        chance = (rows @ weights).sigmoid()
        curvature = (rows[::4].T * (4 * chance * (1 - chance))[::4]) @ rows[::4] + torch.eye(WIDTH + 1)
        weights -= torch.linalg.solve(curvature, rows.T @ (chance - wanted.float()) + weights)
    weights = weights[:WIDTH] / weights[:WIDTH].abs().max()
    return weights, (rows[wanted, :WIDTH] @ weights).quantile(LOST)


@torch.no_grad()
def fit_gates():
    """Gives the gates, and the last block that each token reaches."""
    state, live, gates = start.clone(), torch.arange(len(start)), []
    depth = torch.zeros_like(live)
    for block in range(1, len(blocks)):
        weights, least = fit(state[live], wanted[live])
        gates.append((weights, least))
        live = live[state[live] @ weights >= least]
        depth[live] = block
        advance(block, state, live)
        print(f"{len(live) / len(start):.0%} of {len(start)} tokens reach block {block}", flush=True)
    return gates, depth


def losses(depth):
    while True:
        window = torch.arange(BATCH) + random.randrange(len(start) - BATCH)
        state = start[window]
        for block in range(1, len(blocks)):
            live = (depth[window] >= block).nonzero()[:, 0]
            state = state.index_add(0, live, change(block, state, text_of[window], live))
        yield nn.functional.cross_entropy(output(state[live])[:, : documents.TAGS], chances[window][live])


written = [documents.read(WORK / name) for name in ("prose.jsonl.gz", "synthetic.jsonl.gz")]
texts = [text for rows in [documents.read_annotated(ANNOTATED)[0], *written] for text in sample(rows)]
random.shuffle(texts)
embedded = [list(tokens_of(text)) for text in texts]
text_of = torch.arange(len(embedded)).repeat_interleave(torch.tensor([len(rows) for rows in embedded]))
everything = torch.arange(len(text_of))

with torch.no_grad():
    # Every token goes through the first block.
    start = advance(0, torch.from_numpy(np.array([row for rows in embedded for row in rows])), everything)
    state = start.clone()
    for block in range(1, len(blocks)):
        advance(block, state, everything)
    chances = output(state)[:, : documents.TAGS].softmax(1)
    wanted = 1 - chances[:, 0] >= WANTED

tuned = nn.ModuleList([*(layer for block in blocks[1:] for layer in block), output])
optimise(tuned, losses(fit_gates()[1]), STEPS, 3e-4, decay=0)

with torch.no_grad():
    tables = [rows.astype("i1").tobytes() for rows in (trigrams, shapes)]
    gates = [
        fixed(least, WEIGHT_STEPS * STATE_STEPS, "<i4") + fixed(row, WEIGHT_STEPS, "<i2")
        for row, least in fit_gates()[0]
    ]
    layers = [layer_bytes(layer) for block in blocks for layer in block]
    (WORK / "gated-network.bin").write_bytes(b"".join([*tables, *gates, *layers, layer_bytes(output, OUTPUT_WIDTH)]))
