"""Has GPT-2 write the unlabelled text: first from the prompts, then as comments, after a little training on those."""

import random

import torch
import torch.nn.functional as F
from transformers import AutoModelForCausalLM, AutoTokenizer

import documents
from settings import ANNOTATED, DEVICE, HALF, WORK, half_precision, optimise, pretrained, scaled

PROMPTED_BATCHES, COMMENT_BATCHES = scaled(63), scaled(19)
BATCH, LENGTH, TEMPERATURE = scaled(6144), 112, 0.88

tokenizer = AutoTokenizer.from_pretrained(pretrained("openai-community/gpt2"))
model = AutoModelForCausalLM.from_pretrained(pretrained("openai-community/gpt2")).to(DEVICE).eval()
END = tokenizer.eos_token_id


def draw(logits):
    chances = torch.softmax(logits / TEMPERATURE, -1, dtype=torch.bfloat16)
    return (chances / torch.empty_like(chances).exponential_()).argmax(-1)


def attend(query, keys, values):
    weights = (query[:, :, None] @ keys.transpose(2, 3) / 8).softmax(-1)
    return (weights @ values).flatten(1)


@torch.no_grad()
def write(prompts):
    """Samples with a cache that is made once, and with no padding: a prompt's tokens replace those drawn."""
    net, heads = model.transformer, model.config.n_head
    rows = [([END] + ids + [-1] * LENGTH)[:LENGTH] for ids in tokenizer(prompts)["input_ids"]]
    ids = torch.tensor(rows, device=DEVICE)
    cache = torch.empty(len(net.h), 2, len(ids), heads, LENGTH, 64, dtype=HALF, device=DEVICE)
    for at in range(LENGTH - 1):
        state = net.wte(ids[:, at]) + net.wpe.weight[at]
        for block, (keys, values) in zip(net.h, cache):
            query, key, value = block.attn.c_attn(block.ln_1(state)).view(-1, 3, heads, 64).unbind(1)
            keys[:, :, at], values[:, :, at] = key, value
            state = state + block.attn.c_proj(attend(query, keys[:, :, : at + 1], values[:, :, : at + 1]))
            state = state + block.mlp.c_proj(F.gelu(block.mlp.c_fc(block.ln_2(state)), approximate="tanh"))
        # The vocabulary without its last entry, END, has a size that multiplies fast.
        drawn = draw(F.linear(net.ln_f(state), model.lm_head.weight[:END]))
        ids[:, at + 1] = torch.where(ids[:, at + 1] < 0, drawn, ids[:, at + 1])
    print(".", end="", flush=True)
    return tokenizer.backend_tokenizer.decode_batch(ids[:, 1:].tolist())


def comment_losses(comments):
    while True:
        texts = ["\n".join(random.sample(comments, 16)) for _ in range(scaled(32))]
        ids = torch.tensor([([END] + row)[:LENGTH] for row in tokenizer(texts)["input_ids"]], device=DEVICE)
        with half_precision():
            loss = model(ids, labels=ids).loss
        yield loss


prompts = documents.read(WORK / "prompts.jsonl.gz")
with half_precision():
    prose = [text for _ in range(PROMPTED_BATCHES) for text in write(random.choices(prompts, k=BATCH))]
documents.write(WORK / "prose.jsonl.gz", prose)

posts = [row["text"] for row in documents.read_annotated(ANNOTATED)[0]]
# Posts without handles, tags or links are the most like messages in general.
plain = [text for text in posts if not any(mark in text for mark in ("@", "#", "http"))]
optimise(model, comment_losses(posts + 5 * plain), scaled(150), 5e-5)
with half_precision():
    threads = [text for _ in range(COMMENT_BATCHES) for text in write([""] * BATCH)]
documents.write(WORK / "comments.jsonl.gz", threads)
print(*prose[:2], *threads[:2], sep="\n---\n")
