"""Runs one of make.js's scripts on Python's own generator."""

import json
import random
import sys

kind, seed = sys.stdin.readline().rstrip("\n").split(" ")
rng = random.Random(int(seed) if kind == "integer" else bytes.fromhex(seed).decode())


def shuffled(count):
    items = list(range(count))
    rng.shuffle(items)
    return items


DRAWS = {
    "next": rng.random,
    "word": lambda: rng.getrandbits(32),
    "int": rng.randint,
    "pick": lambda count: rng.choice(range(count)),
    "shuffle": shuffled,
    "sample": lambda length, count: rng.sample(range(length), count),
    "randrange": rng.randrange,
    "getrandbits": lambda count: str(rng.getrandbits(count)),
    "skip": lambda count: [rng.random() for _ in range(count)][-1],
    "resume": lambda: None,
}

for line in sys.stdin:
    draw, *arguments = line.split()
    print(json.dumps(DRAWS[draw](*map(int, arguments))))
