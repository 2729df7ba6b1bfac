"""What the steps that need a GPU share."""

import os
import random
import sys
from pathlib import Path

import torch

WORK, ANNOTATED = Path(sys.argv[1]), Path(sys.argv[2])
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
HALF = torch.bfloat16 if DEVICE == "cuda" else torch.float32
# Below 1, everything shrinks, for a trial run.
SCALE = float(os.environ.get("SCALE", 1))
torch.manual_seed(0)
random.seed(0)
torch.set_float32_matmul_precision("high")


def scaled(count):
    return max(2, int(count * SCALE))


def pretrained(name):
    """A model's name on the hub, or its place under the folder that MODELS names."""
    return str(Path(os.environ.get("MODELS", "")) / name)


def half_precision():
    return torch.autocast(DEVICE, torch.bfloat16, enabled=DEVICE == "cuda")


def optimise(model, losses, steps, rate, decay=0.01):
    """Takes a step on each of `losses`, a generator, with a short warm-up and then a falling rate."""
    optimiser = torch.optim.AdamW(model.parameters(), rate, weight_decay=decay, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min(20 * (step + 1) / steps, 1 - step / steps))
    model.train()
    for step, loss in zip(range(steps), losses):
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        if step % max(1, steps // 5) == 0:
            print(f"step {step} of {steps}: loss {loss.item():.4f}", flush=True)
    model.eval()
