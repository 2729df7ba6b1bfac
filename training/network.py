"""The tagger that ships, and its files. libs/pii/src/model/network.ts reads them and does the same sums."""

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

from corpus import COMMON_WORDS
from documents import TAGS
from features import GAPS, SHAPE_ROWS, TRIGRAM_ROWS

WIDTH, CODE_WIDTH, OUTPUT_WIDTH = 96, 32, 16
DILATIONS = [1, 2, 4, 8, 1]
# Tables are stored as bytes in steps of 1/32, weights in steps of 1/4096, and states are computed in steps of 1/256.
TABLE_STEPS, WEIGHT_STEPS, STATE_STEPS = 32, 4096, 256
LIMIT = 127 / TABLE_STEPS


class Tagger(nn.Module):
    def __init__(self, tables):
        super().__init__()
        self.tables = tables
        inputs = tables["vector_rows"].shape[1] * tables["vectors"].shape[1] + tables["facts"].shape[1]
        # Only its output for each word ships, so its size costs nothing.
        self.coder = nn.Sequential(
            nn.Dropout(0.2),
            nn.Linear(inputs, 768),
            nn.GELU(),
            nn.Dropout(0.2),
            nn.Linear(768, 384),
            nn.GELU(),
            nn.Linear(384, WIDTH),
        )
        self.common = nn.Embedding(COMMON_WORDS + 1, WIDTH, padding_idx=0)
        self.trigrams = nn.EmbeddingBag(TRIGRAM_ROWS + 1, WIDTH, mode="sum", padding_idx=TRIGRAM_ROWS)
        self.shapes = nn.Embedding(SHAPE_ROWS, WIDTH)
        for table in (self.common, self.trigrams, self.shapes):
            table.weight.data *= 0.03
        self.mixers = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH) for _ in DILATIONS)
        self.updates = nn.ModuleList(nn.Linear(WIDTH, WIDTH) for _ in DILATIONS)
        self.output = nn.Linear(WIDTH, TAGS)

    def word_rows(self, words):
        """A common word has a whole row of its own. A rare one has a short code, and an unknown one nothing."""
        vectors = self.tables["vectors"][self.tables["vector_rows"][words]].flatten(1) / 6
        coded = self.coder(torch.cat([vectors, self.tables["facts"][words]], 1))
        is_common = words <= COMMON_WORDS
        width = torch.where(is_common, WIDTH, CODE_WIDTH) * (words > 0)
        rows = (coded + self.common(words * is_common)).clamp(-LIMIT, LIMIT)
        return rows * (torch.arange(WIDTH, device=words.device) < width[:, None])

    def forward(self, ids, gaps, starts):
        spellings, places = ids.unique(return_inverse=True)
        words = self.tables["word"][spellings]
        if self.training:
            # Some rare words pass as unknown, which teaches it to go by spelling and context.
            words = words * ((torch.rand(len(words), device=ids.device) > 0.2) | (words < COMMON_WORDS // 8))
        is_spelled = (words == 0) | (words > COMMON_WORDS)
        rows = self.word_rows(words) + self.trigrams(self.tables["trigrams"][spellings].int()) * is_spelled[:, None]
        shapes = self.tables["shape"][ids] * GAPS + torch.where(starts, GAPS - 1, gaps)
        return self.mix(F.embedding(places, rows) + self.shapes(shapes), starts.cumsum(0))

    def mix(self, state, texts):
        state = F.dropout(state, 0.15, self.training)
        for step, mixer, update in zip(DILATIONS, self.mixers, self.updates):
            before, after = (state.roll(shift, 0) * (texts.roll(shift) == texts)[:, None] for shift in (step, -step))
            state = state + update(mixer(torch.cat([before, state, after], 1)).relu())
        return self.output(state)


def fixed(tensor, steps, dtype):
    limits = np.iinfo(dtype)
    return (tensor.double() * steps).round().clamp(limits.min, limits.max).cpu().numpy().astype(dtype).tobytes()


def layer_bytes(layer, outputs=WIDTH):
    """Biases, then weights in the order that the kernel reads them: eight outputs at a time, by pairs of inputs."""
    missing = outputs - layer.out_features
    weights = F.pad(layer.weight, (0, 0, 0, missing)).view(outputs // 8, 8, -1, 2).transpose(1, 2)
    bias = F.pad(layer.bias, (0, missing)) + 0.5 / STATE_STEPS
    return fixed(bias, WEIGHT_STEPS * STATE_STEPS, "<i4") + fixed(weights, WEIGHT_STEPS, "<i2")


def word_bytes(model, words, width):
    """A count, the words' hashes in order, and their rows. No word's spelling is stored."""
    hashes, order = (model.tables["hashes"][words] + model.tables["ordinary"][words]).sort()
    rows = torch.cat([model.word_rows(part)[:, :width] for part in words[order].split(50_000)])
    return np.array([len(words), *hashes.tolist()], "<u4").tobytes() + fixed(rows, TABLE_STEPS, "i1")


@torch.no_grad()
def export(model, folder):
    words = torch.arange(len(model.tables["hashes"]), device=model.output.weight.device)
    (folder / "common-words.bin").write_bytes(word_bytes(model, words[1 : COMMON_WORDS + 1], WIDTH))
    (folder / "rare-words.bin").write_bytes(word_bytes(model, words[COMMON_WORDS + 1 :], CODE_WIDTH))
    tables = [fixed(rows, TABLE_STEPS, "i1") for rows in (model.trigrams.weight[:-1], model.shapes.weight)]
    layers = [layer_bytes(layer) for pair in zip(model.mixers, model.updates) for layer in pair]
    (folder / "network.bin").write_bytes(b"".join([*tables, *layers, layer_bytes(model.output, OUTPUT_WIDTH)]))
