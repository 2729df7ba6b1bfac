"""Goes on from the shipped weights, and writes new ones to WORK/weights. It resumes from WORK/checkpoint.pt.

usage: train.py STEPS
"""

import sys
import time

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

import network
from documents import WORK
from network import COMMON_WORDS, FEATURES, KINDS, PIECES, RARE_WORDS, TABLE_LIMIT, WIDTH

BATCH, RATE, SAVE_EVERY = 6144, 1.2e-3, 1000
STARTS_DOCUMENT, STARTS_VALUE = 1 << 16, 1 << 17
# A missed value costs more than a false alarm.
# It costs most in an early block, which would stop the token for good.
VALUE_WEIGHT, EARLY_VALUE_WEIGHT = 1.3, 3


class Embedder(nn.Module):
    """Sums a token's rows. English words keep theirs. A piece's row learns through its pretrained embedding."""

    def __init__(self, features):
        super().__init__()
        self.register_buffer("features", features)
        self.register_buffer("squares", torch.full((len(features),), 1e-5))
        self.common = network.read_words("common-words.bin")[1]
        self.rare = F.pad(network.read_words("rare-words.bin", network.RARE_WIDTH)[1], (0, WIDTH - network.RARE_WIDTH))
        self.hashes, self.pieces = network.read_words("pieces.bin")
        self.pretrained = torch.from_numpy(np.load(WORK / "pieces.npz")["features"]).bfloat16()
        self.coder = nn.Sequential(
            nn.Linear(self.pretrained.shape[1], 320), nn.ReLU(), nn.Linear(320, WIDTH, bias=False)
        )
        nn.init.zeros_(self.coder[-1].weight)
        self.noise = (torch.rand(3 * BATCH, self.pretrained.shape[1]) > 0.15).bfloat16() / 0.85

    def piece_rows(self, rows):
        inputs = self.pretrained.index_select(0, F.pad(rows, (0, network.rounded_up(len(rows)) - len(rows))))
        if self.training:
            first = np.random.randint(len(self.noise) - len(inputs))
            inputs *= self.noise[first : first + len(inputs)]
        return (self.pieces.index_select(0, rows) + self.coder(inputs)[: len(rows)]).clamp(-TABLE_LIMIT, TABLE_LIMIT)

    def forward(self, ids, offsets, weights):
        distinct, places = np.unique(ids, return_inverse=True)
        rows = [torch.from_numpy(distinct[distinct >> 24 == table] & 0xFFFFFF).long() for table in range(4)]
        self.used = rows[FEATURES], self.features.index_select(0, rows[FEATURES]).requires_grad_()
        table = [
            self.used[1],
            self.common[rows[COMMON_WORDS]],
            self.rare[rows[RARE_WORDS]],
            self.piece_rows(rows[PIECES]),
        ]
        return F.embedding_bag(
            torch.from_numpy(places), torch.cat(table), offsets, mode="sum", per_sample_weights=weights
        )

    @torch.no_grad()
    def step(self, rate):
        """RMSProp on the feature rows that the batch used."""
        rows, used = self.used
        self.squares[rows] = squares = 0.99 * self.squares[rows] + 0.01 * used.grad.square().mean(1) * BATCH
        change = rate * used.grad * (BATCH / squares[:, None]).sqrt().clamp(max=1e5)
        self.features[rows] = (used - change).clamp(-TABLE_LIMIT, TABLE_LIMIT)


def shards():
    for path in sorted((WORK / "shards").glob("*.bin")):
        data = np.memmap(path, "<i4", "r")
        count = data[0]
        yield data[1 : 1 + count], data[1 + count : 1 + 2 * count], data[1 + 2 * count :]


def batches(sources):
    """Leaves out some of what the lexicon knows, which teaches the tagger to go by spelling and context too."""
    while True:
        targets, ends, ids = sources[np.random.randint(len(sources))]
        first = np.random.randint(1, len(targets) - BATCH)
        bounds = np.array(ends[first - 1 : first + BATCH])
        ids = np.array(ids[bounds[0] : bounds[-1]])
        targets = torch.from_numpy(np.array(targets[first : first + BATCH]))
        texts = ((targets & STARTS_DOCUMENT) > 0).cumsum(0)
        by_token, by_text = np.random.rand(3, BATCH), np.random.rand(BATCH + 1)[texts]
        rare, uses, senses, cues = (np.repeat(each, np.diff(bounds)) for each in (*by_token, by_text))
        is_left_out = (ids >> 24 == RARE_WORDS) & (rare < 0.12)
        is_left_out |= (ids >= network.USE_ROWS) & (ids < network.CUE_ROWS) & (uses < 0.15)
        is_left_out |= (ids >= network.CUE_ROWS) & (ids < network.SENSE_ROWS) & (cues < 0.15)
        is_left_out |= (ids >= network.SENSE_ROWS) & (ids < network.FEATURE_ROWS) & (senses < 0.2)
        yield (
            ids,
            torch.from_numpy(bounds[:-1] - bounds[0]).long(),
            torch.from_numpy(~is_left_out).float(),
            targets,
            texts,
        )


def loss_of(results, targets):
    live, logits = (torch.cat(each) for each in zip(*results))
    share = torch.cat(
        [torch.full((len(rows),), 1.0 if block == len(results) - 1 else 0.3) for block, (rows, _) in enumerate(results)]
    )
    targets = targets[live]
    is_right = (targets[:, None] >> torch.arange(KINDS) & 1).bool()
    chance, is_value = (targets >> 24) / 100, ~is_right[:, 0]
    logs = logits[:, :KINDS].log_softmax(1)
    right = ((logs.exp() * is_right).sum(1) + 1e-12).log()
    weight = torch.where(is_value, torch.where(share < 1, EARLY_VALUE_WEIGHT, VALUE_WEIGHT), 1)
    kinds = -(chance * right * weight + (1 - chance) * logs[:, 0])
    begins = F.binary_cross_entropy_with_logits(logits[:, -1], ((targets & STARTS_VALUE) > 0).float(), reduction="none")
    return (share * (kinds + 0.3 * begins * chance * is_value)).sum() / BATCH


@torch.no_grad()
def export(embedder, tagger):
    folder = WORK / "weights"
    folder.mkdir(exist_ok=True)
    with torch.autocast("cpu"):
        rows = torch.cat(
            [embedder.eval().piece_rows(part) for part in torch.arange(len(embedder.hashes)).split(20_000)]
        )
    network.write_words(folder / "pieces.bin", embedder.hashes, rows)
    network.write_network(folder, embedder.features, tagger)
    embedder.train()


def train(steps):
    features, tagger = network.read_network()
    embedder = Embedder(features)
    model = nn.ModuleList([embedder, tagger])
    optimiser = torch.optim.AdamW(model.parameters(), RATE, betas=(0.9, 0.98), weight_decay=0.03, fused=True)
    checkpoint, first = WORK / "checkpoint.pt", 0
    if checkpoint.exists():
        first, *states = torch.load(checkpoint)
        for owner, state in zip((model, optimiser), states):
            owner.load_state_dict(state)
    np.random.seed(first)
    total, reached, began = 0, np.zeros(len(network.STEPS)), time.time()
    for step, (ids, offsets, weights, targets, texts) in zip(range(first + 1, steps + 1), batches(list(shards()))):
        rate = optimiser.param_groups[0]["lr"] = RATE * min(step / 200, 1, 1.6 * (1 - step / steps) + 0.01)
        with torch.autocast("cpu"):
            first_kept = np.random.randint(len(embedder.noise) - BATCH)
            state = embedder(ids, offsets, weights).bfloat16() * embedder.noise[first_kept : first_kept + BATCH, :WIDTH]
            results = tagger(state, texts)
        loss = loss_of(results, targets)
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.step()
        optimiser.zero_grad()
        embedder.step(2 * rate)
        total, reached = total + loss.item(), reached + [len(live) / BATCH for live, _ in results]
        if step % 200 == 0:
            print(
                f"step {step}: loss {total / 200:.4f}, tokens in each block {(reached / 200).round(2)}, {time.time() - began:.0f} s"
            )
            total, reached = 0, 0 * reached
        if step % SAVE_EVERY == 0 or step == steps:
            torch.save((step, model.state_dict(), optimiser.state_dict()), checkpoint.with_suffix(".partial"))
            checkpoint.with_suffix(".partial").rename(checkpoint)
            export(embedder, tagger)


if __name__ == "__main__":
    train(int(sys.argv[1]))
