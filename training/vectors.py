"""Reduces spaCy's word vectors, and gives each word the rows of its lower-case and capitalised forms in each set.

usage: vectors.py WORK VOCAB_FOLDER...
"""

import sys
from pathlib import Path

import numpy as np
from spacy.vocab import Vocab

from documents import TOKEN
from features import key_of

WIDTH = 112


def reduce(data):
    data = data / (np.linalg.norm(data, axis=1, keepdims=True) + 1e-6)
    data -= data.mean(0)
    reduced = data @ np.linalg.eigh(data.T @ data)[1][:, -WIDTH:]
    return np.clip(np.round(reduced / reduced.std() * 6), -127, 127).astype(np.int8)


work, *folders = sys.argv[1:]
# Row 0 stands for a missing form. `ranks` tells how common a form is, from 0 (missing) to 255.
vectors, forms = [np.zeros((1, WIDTH), dtype=np.int8)], {}
for source, folder in enumerate(folders):
    vocabulary = Vocab().from_disk(folder)
    first_row = sum(map(len, vectors))
    vectors.append(reduce(vocabulary.vectors.data))
    for rank, (word_id, row) in enumerate(vocabulary.vectors.key2row.items()):
        word = vocabulary.strings[word_id]
        if TOKEN.fullmatch(word) and len(word) <= 20:
            slots = forms.setdefault(key_of(word), [(0, 0)] * 2 * len(folders))
            slot = 2 * source + (word != word.lower())
            if not slots[slot][0]:
                slots[slot] = (first_row + row, int(255 - 18 * np.log(rank + 1)))

table = np.array(list(forms.values()), dtype=np.int32)
used, rows = np.unique(table[..., 0], return_inverse=True)
np.savez_compressed(
    Path(work) / "vectors.npz",
    vectors=np.concatenate(vectors)[used],
    keys=np.frombuffer("\n".join(forms).encode(), dtype=np.uint8),
    rows=rows.reshape(len(forms), -1).astype(np.int32),
    ranks=table[..., 1].astype(np.uint8),
)
print(len(forms), "words")
