"""Runs a transformer tagger over our tokens: each takes the prediction of its first subword."""

import os
from multiprocessing import Pool

import numpy as np
import torch
from transformers import AutoTokenizer

from documents import NO_TAG, tags_of, token_bounds
from settings import DEVICE, half_precision, scaled

os.environ["TOKENIZERS_PARALLELISM"] = "false"
tokenizer = None


def encode_one(document):
    encoded = tokenizer.encode(document["text"])
    bounds = token_bounds(document["text"])
    ends = np.array([end for _, end in encoded.offsets[1:-1]])
    first = np.searchsorted(ends, bounds[:, 0], side="right") + 1
    return np.array(encoded.ids, dtype=np.int32), first.astype(np.int16), tags_of(document, bounds)


def encode(model_name, rows):
    """For each document: subword ids, each token's first subword, and each token's tag."""
    global tokenizer
    options = {"add_prefix_space": True} if "roberta" in model_name else {}
    tokenizer = AutoTokenizer.from_pretrained(model_name, **options).backend_tokenizer
    tokenizer.enable_truncation(500)
    with Pool() as pool:
        return pool.map(encode_one, rows, chunksize=500)


def batches_by_length(encoded, size):
    order = np.argsort([len(ids) for ids, _, _ in encoded], kind="stable")
    return [order[at : at + size] for at in range(0, len(order), size)]


def token_logits(model, batch):
    lengths = np.array([len(ids) for ids, _, _ in batch])
    width = -(-lengths.max() // 8) * 8
    mask = np.arange(width) < lengths[:, None]
    ids = np.full(mask.shape, model.config.pad_token_id)
    ids[mask] = np.concatenate([each for each, _, _ in batch])
    firsts = np.concatenate([row * width + first.astype(int) for row, (_, first, _) in enumerate(batch)])
    ids, mask, firsts = (torch.from_numpy(array).to(DEVICE, non_blocking=True) for array in (ids, mask, firsts))
    with half_precision():
        return model(ids, attention_mask=mask).logits.flatten(0, 1)[firsts].float()


def loss_of(model, batch):
    tags = torch.from_numpy(np.concatenate([tags for _, _, tags in batch])).long().to(DEVICE)
    losses = torch.nn.functional.cross_entropy(token_logits(model, batch), tags, ignore_index=NO_TAG, reduction="sum")
    return losses / (tags != NO_TAG).sum().clamp(min=1)


@torch.no_grad()
def predict(model, encoded):
    """For each document, the chance of each tag at each token."""
    chances = [None] * len(encoded)
    for indices in batches_by_length(encoded, scaled(1024)):
        batch = [encoded[index] for index in indices]
        flat = token_logits(model, batch).softmax(-1).half().cpu().numpy()
        for index, part in zip(indices, np.split(flat, np.cumsum([len(first) for _, first, _ in batch]))):
            chances[index] = part
    return chances
