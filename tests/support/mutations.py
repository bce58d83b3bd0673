"""Seeded mutation fuzzing. MUSE_MEMORY_TESTS_FUZZ multiplies the number of inputs."""

import json
import random

from support import OUTER_ENV

_VALUES = (
    *(None, True, 0, -1, 1.5, 10**30, float("nan"), [], {}, [[]], [None], {"text": 1}),
    *("", " ", "\0", "\ud800", "../x", "file://[", "é" * 400, "a/" * 40, '"*(', "\x1b[2J"),
)
_BYTES = (b"\0", b"\xff", b"\n", b"\r", b'"', b"\\", b"[" * 3000, b"9" * 5000, b"\xef\xbb\xbf")


def mutations(samples, count):
    """Each sample is one line of JSON. Two in three keep their syntax and get another value."""
    chance = random.Random(1)
    for _ in range(count * int(OUTER_ENV.get("MUSE_MEMORY_TESTS_FUZZ", 1))):
        data = chance.choice(samples)
        if chance.randrange(3):
            yield json.dumps(_with_another_value(json.loads(data), chance)).encode()
        else:
            start = chance.randrange(len(data))
            end = start + chance.choice((0, 1, 20, len(data)))
            yield data[:start] + chance.choice((b"", *_BYTES)) + data[end:]


def _with_another_value(document, chance):
    root = [document]
    holder, key = chance.choice(list(_slots(root)))
    holder[key] = chance.choice(_VALUES)
    return root[0]


def _slots(value):
    if isinstance(value, (dict, list)):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _slots(value[key])
