"""Trains the tagger on the teacher's labels, with text varied as people and scanners vary it, and writes its files."""

import pickle

import torch

import documents
from network import Tagger, export
from settings import DEVICE, WORK, optimise, scaled

STEPS = scaled(27_700)
WINDOWS, WINDOW = scaled(384), 160
AS_WRITTEN, LOWER, UPPER, CAPITALISED, MISREAD = range(5)
NEW_LINE = 3


def on_device(arrays):
    return {name: torch.from_numpy(array).to(DEVICE) for name, array in arrays.items()}


def vary(ids, gaps, starts, chances):
    def by_token():
        return torch.rand(len(ids), device=DEVICE)

    # Many inputs are a single sentence or line, so cut texts into those too.
    boundary = (tables["ends_sentence"][ids.roll(1)] & (gaps > 0)) | (gaps == NEW_LINE)
    starts = starts | (boundary & (chances[:, 0] + chances[:, 1::2].sum(1) > 0.9) & (by_token() < 0.25))
    texts = starts.cumsum(0) - 1

    def by_text():
        return by_token()[texts]

    capitalised = tables["shape"][ids] // 10 == 3
    for pool, tags in (("people", slice(1, 3)), ("places", slice(5, 7))):
        others = tables[pool][torch.randint(len(tables[pool]), ids.shape, device=DEVICE)]
        ids = torch.where(capitalised & (chances[:, tags].sum(1) > 0.95) & (by_token() < 0.06), others, ids)

    style = by_text()
    variant = torch.full_like(gaps, AS_WRITTEN)
    for chosen, kind in (
        (style < 0.14, LOWER),
        ((style > 0.14) & (style < 0.19) & (by_token() < 0.5), LOWER),
        ((style > 0.19) & (style < 0.24), UPPER),
        ((style > 0.24) & (style < 0.26), CAPITALISED),
        ((style > 0.26) & (style < 0.30) & (by_token() < 0.15), UPPER),
        ((style > 0.30) & (style < 0.34) & (by_token() < 0.15), CAPITALISED),
        ((style > 0.34) & (style < 0.42) & (by_token() < 0.15), MISREAD),
    ):
        variant = torch.where(chosen, kind, variant)

    layout = by_text()
    gaps = torch.where((layout < 0.05) & (gaps == 0), 1, gaps)
    gaps = torch.where((layout > 0.05) & (layout < 0.15) & (gaps == NEW_LINE), 1, gaps)
    gaps = torch.where((layout > 0.85) & (gaps == 1) & (by_token() < 0.12), 2 + (layout > 0.9), gaps)
    return tables["variants"][variant, ids], gaps, starts


def losses():
    while True:
        first = torch.randint(len(training["ids"]) - WINDOW, (WINDOWS, 1), device=DEVICE)
        at = (first + torch.arange(WINDOW, device=DEVICE)).flatten()
        starts, chances = training["starts"][at], training["chances"][at].float()
        starts[::WINDOW] = True
        logits = model(*vary(training["ids"][at], training["gaps"][at].long(), starts, chances))
        yield -(chances * logits.log_softmax(-1)).sum(-1).mean()


with open(WORK / "corpus.pickle", "rb") as corpus:
    training, checks, tables = pickle.load(corpus)
training, tables = on_device(training), on_device(tables)
model = Tagger(tables).to(DEVICE)
model.mix = torch.compile(model.mix, disable=DEVICE == "cpu")
optimise(model, losses(), STEPS, 3e-3, decay=0.1)
export(model, WORK)

with torch.no_grad(), torch.compiler.set_stance("force_eager"):
    for name, check in checks.items():
        tokens = on_device(check)
        for style, variant in (("", AS_WRITTEN), (" in lower case", LOWER), (" in capitals", UPPER)):
            logits = model(tables["variants"][variant, tokens["ids"]], tokens["gaps"].long(), tokens["starts"])
            documents.report(name + style, 1 - logits.softmax(-1)[:, 0].cpu().numpy(), check["tags"])
