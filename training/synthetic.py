"""Writes what is invented: filled templates, prompts for the language model, and values to swap into text."""

import random
import sys
from pathlib import Path

import documents
import slots

SENTENCES, PROMPTS, VALUES = 150_000, 60_000, 20_000
SWAPPED = ["name", "first", "last", "org", "city", "address", "street"]


def lines_of(name):
    lines = (Path(__file__).parent / name).read_text().splitlines()
    return [line for line in lines if not line.startswith("#")]


def invent(templates, count):
    return [documents.join(slots.fill(random.choice(templates))) for _ in range(count)]


def listed_names():
    """Every given name and family name that Faker has in Latin letters."""
    for faker in slots.LATIN["first_name"] + slots.ENGLISH:
        provider = faker.first_name.__self__
        for attribute in dir(provider):
            names = getattr(provider, attribute)
            if "st_names" in attribute and isinstance(names, (tuple, list, dict)):
                yield from (name for name in names if isinstance(name, str))


if __name__ == "__main__":
    work = Path(sys.argv[1])
    random.seed(0)
    documents.write(work / "synthetic.jsonl.gz", invent(lines_of("templates.txt"), SENTENCES))
    documents.write(work / "prompts.jsonl.gz", [row["text"] for row in invent(lines_of("prompts.txt"), PROMPTS)])
    values = {slot: [slots.LABELLED[slot][1]() for _ in range(VALUES)] for slot in SWAPPED}
    documents.write(
        work / "values.jsonl.gz", [{**values, "people": sorted(set(listed_names())), "places": slots.CITIES}]
    )
