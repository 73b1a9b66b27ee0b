#!/usr/bin/env python3
"""Prints true values of the functions in sameluck/math, from mpmath (pip install mpmath).

Usage: scripts/math-vectors.py CASES_PER_FUNCTION
"""

import json
import math
import random
import sys

import mpmath

mpmath.mp.prec = 200
rng = random.Random(4711)


def sign() -> int:
    return rng.choice([-1, 1])


def sized(lowest: int, highest: int) -> float:
    """A positive number whose binary exponent is uniform."""
    return math.ldexp(rng.uniform(1, 2), rng.randint(lowest, highest))


def anything() -> float:
    return sign() * rng.choice([rng.uniform(0, 8), sized(-60, 40), sized(-1074, 1023)])


def angle() -> float:
    near_an_axis = float(round(sized(0, 24)) * mpmath.pi / 2)
    return rng.choice([anything(), anything(), near_an_axis])


def within_one() -> float:
    return sign() * rng.choice([rng.random(), sized(-60, -1), 1 - sized(-53, -2)])


def exponent() -> float:
    return rng.choice([rng.uniform(-2, 2), sign() * sized(-60, 5), rng.uniform(-745, 711)])


def positive() -> float:
    return rng.choice([abs(anything()), rng.uniform(0.5, 2), 1 + sign() * sized(-52, -2)])


def point() -> list[float]:
    x = anything()
    return [x, rng.choice([anything(), x * rng.uniform(-1, 1), x * sized(-70, -1)])][:: sign()]


def power() -> list[float]:
    base = positive()
    extreme = [base, rng.uniform(-745, 709) / math.log(base)]
    return rng.choice([extreme, [base, rng.uniform(-4, 4)], [anything(), rng.randint(-9, 9)]])


INPUTS = {
    **dict.fromkeys(["sin", "cos", "tan"], angle),
    **dict.fromkeys(["asin", "acos", "atanh"], within_one),
    **dict.fromkeys(["atan", "asinh", "cbrt"], anything),
    **dict.fromkeys(["exp", "expm1", "sinh", "cosh", "tanh"], exponent),
    **dict.fromkeys(["log", "log2", "log10"], positive),
    **dict.fromkeys(["atan2", "hypot"], point),
    "log1p": lambda: rng.choice([within_one(), positive()]),
    "acosh": lambda: 1 + abs(anything()),
    "pow": power,
}
NOT_IN_MPMATH = {
    "cbrt": lambda x: mpmath.sign(x) * mpmath.cbrt(abs(x)),
    "log2": lambda x: mpmath.log(x, 2),
    "pow": mpmath.power,
}
# The double that is nearest to a multiple of π/2.
HARDEST_ANGLE = math.ldexp(6381956970095103, 797)


def cases(name: str, count: int) -> list[str]:
    function = NOT_IN_MPMATH.get(name) or getattr(mpmath, name)
    waiting = [HARDEST_ANGLE] if INPUTS[name] is angle else []
    found: list[str] = []
    while len(found) < count:
        drawn = waiting.pop() if waiting else INPUTS[name]()
        arguments = drawn if isinstance(drawn, list) else [drawn]
        true = function(*map(mpmath.mpf, arguments))
        nearest = float(true)
        if math.isfinite(nearest) and nearest != 0 and all(arguments):
            rest = float((true - nearest) / math.ulp(nearest))
            found.append(json.dumps([arguments, nearest, round(rest, 3)]))
    return found


lists = (f'"{name}": [\n' + ",\n".join(cases(name, int(sys.argv[1]))) + "\n]" for name in INPUTS)
print('{"source": "scripts/math-vectors.py, from mpmath at 200 bits",')
print('"note": "A case is [arguments, nearest double, the rest in units of its last place].",')
print('"functions": {\n' + ",\n".join(lists) + "\n}}")
