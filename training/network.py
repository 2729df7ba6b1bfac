"""The tagger and its files. libs/pii/src/model/network.ts does the same sums in integers."""

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

from documents import ASSETS

WIDTH, RARE_WIDTH, CUE_WIDTH, OUTPUTS = 96, 32, 32, 16
# Plain text and the kinds of libs/pii/src/model/kinds.ts. The last output says whether a token begins a value.
KINDS = 12
# As libs/pii/src/model/features.ts numbers them.
FEATURES, COMMON_WORDS, RARE_WORDS, PIECES = range(4)
TRIGRAM_ROWS = 1 << 15
USE_ROWS = TRIGRAM_ROWS + 320 + 64
CUE_ROWS = USE_ROWS + 256 + 160
SENSE_ROWS = CUE_ROWS + 96
FEATURE_ROWS = SENSE_ROWS + 256 + 8
# For each block: how far it looks to either side, and the width of its hidden layer.
STEPS, HIDDEN_WIDTHS = [1, 2, 4, 8, 1], [96, 64, 48, 32, 48]
# How fast the cues of earlier tokens fade, for the near and the far past, and those of later ones.
FADES = (3 / 4, 15 / 16, 7 / 8)
CHUNK = 64
# A token stops once one output leads the others by this much.
SURE = 5.0
# Tables are stored as bytes in steps of 1/32, weights in steps of 1/4096, and states are computed in steps of 1/256.
TABLE_STEPS, WEIGHT_STEPS, STATE_STEPS = 32, 4096, 256
TABLE_LIMIT, WEIGHT_LIMIT = 127 / TABLE_STEPS, 32767 / WEIGHT_STEPS


def faded(cues, texts, fades):
    """For each token, the sum of the cues before it in its text, each the fainter the further back."""
    chunks = F.pad(cues, (0, 0, CHUNK, 0)).view(-1, CHUNK, CUE_WIDTH)
    windows = torch.cat([chunks[:-1], chunks[1:]], 1)
    is_same = texts.view(-1, CHUNK, 1) == F.pad(texts, (CHUNK, 0), value=-1).unfold(0, 2 * CHUNK, CHUNK)[:, None]
    back = torch.arange(CHUNK, 2 * CHUNK)[:, None] - torch.arange(2 * CHUNK)
    weights = [(fade ** (back - 1).clamp(0) * (back > 0) / 4).to(cues.dtype) for fade in fades]
    return [(is_same * each @ windows).flatten(0, 1) for each in weights]


def rounded_up(count):
    """PyTorch compiles each size of matrix anew, so only a few sizes are used."""
    return -(-count // 128) * 128


def unsure_ones(logits):
    """The tokens that go on, and a few sure ones, so that later blocks also know the easy cases."""
    near = logits[:, :KINDS] >= logits[:, :KINDS].amax(1, keepdim=True) - SURE
    is_sure = (near.sum(1) == 1) & (near[:, 0] | (logits[:, -1].abs() > SURE / 2))
    order = (is_sure + torch.rand(len(logits)) / 2).argsort()
    return order[: rounded_up(int((~is_sure).sum()) + 1)].sort().values


class Tagger(nn.Module):
    def __init__(self):
        super().__init__()
        self.cues = nn.Linear(WIDTH, CUE_WIDTH)
        self.mixers = nn.ModuleList(
            nn.Linear((4 if block else 3) * WIDTH, width) for block, width in enumerate(HIDDEN_WIDTHS)
        )
        self.updates = nn.ModuleList(nn.Linear(width, WIDTH) for width in HIDDEN_WIDTHS)
        self.heads = nn.ModuleList(nn.Linear(2 * WIDTH, OUTPUTS) for _ in STEPS)

    def forward(self, state, texts):
        """Gives, for each block, the tokens that reached it and their outputs."""
        count = len(state)
        live, context, results = torch.arange(count), None, []
        # The last row stays zero, for neighbours that lie outside a text.
        state = F.pad(state, (0, 0, 0, 1))
        for block, step in enumerate(STEPS):
            taps = torch.stack([live - step, live + step, live], 1).clamp(0, count - 1)
            taps = torch.where(texts[taps] == texts[live, None], taps, count)
            inputs = state.index_select(0, taps.flatten()).view(len(live), -1)
            own = inputs[:, 2 * WIDTH :]
            if block:
                inputs = torch.cat([inputs, context], 1)
            change = self.updates[block](self.mixers[block](inputs).relu())
            state, own = state.index_add(0, live, change), own + change
            if not block:
                cues = self.cues(own).relu()
                later = faded(cues.flip(0), texts.flip(0), FADES[2:])[0].flip(0)
                context = torch.cat([*faded(cues, texts, FADES[:2]), later], 1)
            logits = self.heads[block](torch.cat([own, context], 1)).float()
            results.append((live, logits))
            goes_on = unsure_ones(logits.detach())
            live, context = live[goes_on], context.index_select(0, goes_on)
        return results

    def layers(self):
        return [self.cues, *(layer for block in zip(self.mixers, self.updates, self.heads) for layer in block)]


def fixed(tensor, steps, dtype):
    limits = np.iinfo(dtype)
    return (tensor.detach().double() * steps).round().clamp(limits.min, limits.max).numpy().astype(dtype).tobytes()


def matrices_of(tagger):
    """Each layer's biases and weights. The first mixer comes as one for each tap, whose products the detector keeps."""
    for layer in tagger.layers():
        if layer is tagger.mixers[0]:
            *neighbours, own = layer.weight.data.split(WIDTH, 1)
            yield from [*((torch.zeros(WIDTH), each) for each in neighbours), (layer.bias.data, own)]
        else:
            yield layer.bias.data, layer.weight.data


def write_network(folder, features, tagger):
    """The feature rows, then each layer's biases and its weights, eight outputs at a time and by pairs of inputs."""
    parts = [fixed(features, TABLE_STEPS, "i1")]
    for biases, weights in matrices_of(tagger):
        # The kernel rounds down.
        parts.append(fixed(biases + 0.5 / STATE_STEPS, WEIGHT_STEPS * STATE_STEPS, "<i4"))
        parts.append(fixed(weights.reshape(len(biases) // 8, 8, -1, 2).transpose(1, 2), WEIGHT_STEPS, "<i2"))
    (folder / "network.bin").write_bytes(b"".join(parts))


def read_network():
    with open(ASSETS / "network.bin", "rb") as file:

        def take(count, dtype, steps):
            return torch.from_numpy(np.fromfile(file, dtype, count) / steps).float()

        features, tagger = take(FEATURE_ROWS * WIDTH, "i1", TABLE_STEPS).view(-1, WIDTH), Tagger()
        for biases, weights in matrices_of(tagger):
            biases[:] = take(len(biases), "<i4", WEIGHT_STEPS * STATE_STEPS) - 0.5 / STATE_STEPS
            stored = take(weights.numel(), "<i2", WEIGHT_STEPS).view(len(biases) // 8, -1, 8, 2)
            weights[:] = stored.transpose(1, 2).reshape(weights.shape)
    return features, tagger


def write_words(path, hashes, rows):
    path.write_bytes(np.array([len(hashes)], "<u4").tobytes() + hashes.tobytes() + fixed(rows, TABLE_STEPS, "i1"))


def read_words(name, width=WIDTH):
    data = (ASSETS / name).read_bytes()
    count = int.from_bytes(data[:4], "little")
    rows = np.frombuffer(data, "i1", count * width, 4 + 4 * count).reshape(count, width)
    return np.frombuffer(data, "<u4", count, 4), torch.from_numpy(rows / np.float32(TABLE_STEPS))
