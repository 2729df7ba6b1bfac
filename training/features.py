"""What the tagger sees of a token. The same as libs/pii/src/model/features.ts."""

import unicodedata

TRIGRAM_ROWS = 1 << 14
MAX_TRIGRAMS = 16
MAX_LENGTH = 10
CASES = 8
GAPS = 4
SHAPE_ROWS = CASES * MAX_LENGTH * GAPS


def key_of(token):
    """Lower case, without accents, and with every digit as 0."""
    plain = (char for char in unicodedata.normalize("NFD", token.lower()) if not "\u0300" <= char <= "\u036f")
    return "".join("0" if "0" <= char <= "9" else char for char in plain)


def fnv(points):
    value = 0x811C9DC5
    for point in points:
        value = ((value ^ point) * 0x01000193) & 0xFFFFFFFF
    return value


def word_hash(key):
    """The lowest bit is left free for a flag."""
    value = fnv(map(ord, key))
    return (value ^ (value >> 15)) & 0xFFFFFFFE


def trigram_rows(key):
    points = [1, *map(ord, key), 2]
    return [(fnv(points[i : i + 3]) >> 8) % TRIGRAM_ROWS for i in range(min(len(key), MAX_TRIGRAMS))]


def shape_of(token):
    """Case and length. The row is this times GAPS, plus the gap before the token."""
    upper = [char != char.lower() for char in token]
    has_lower = any(char != char.upper() for char in token)
    if any("0" <= char <= "9" for char in token):
        case = 5 if any(upper) else 6 if has_lower else 7
    elif not any(upper):
        case = 1 if has_lower else 0
    else:
        case = 2 if not has_lower else 3 if not any(upper[1:]) else 4
    return case * MAX_LENGTH + min(len(token), MAX_LENGTH) - 1


def gap_of(space):
    return 3 if "\n" in space else 0 if not space else 1 if space == " " else 2
