#!/usr/bin/env python3
"""Prints framework/tactus/math/constants.hpp, or with --check FILE says whether FILE is what it would print.

Everything comes from power series, summed in whole numbers. A polynomial is a Taylor series, shortened by Chebyshev
economisation over the range in which it is used.
"""

import math
import sys
from collections.abc import Callable, Iterable
from fractions import Fraction
from pathlib import Path

ONE = 1 << 1500
TAYLOR_TERMS = 24


def sum_series(first: Fraction, ratio: Callable[[int], Fraction]) -> Fraction:
    """The sum of the series whose term n is term n - 1 times ratio(n)."""
    total, term, n = 0, round(first * ONE), 0
    while abs(term) > 1:
        total += term
        n += 1
        term = round(term * ratio(n))
    return Fraction(total, ONE)


def atan(x: Fraction) -> Fraction:
    return sum_series(x / (1 + x * x), lambda n: 2 * n * x * x / ((2 * n + 1) * (1 + x * x)))


def log(x: Fraction) -> Fraction:
    z = (x - 1) / (x + 1)
    return sum_series(2 * z, lambda n: z * z * (2 * n - 1) / (2 * n + 1))


def exp(x: Fraction) -> Fraction:
    return sum_series(Fraction(1), lambda n: x / n)


def sin(x: Fraction) -> Fraction:
    return sum_series(x, lambda n: -x * x / (2 * n * (2 * n + 1)))


PI = 4 * atan(Fraction(1))
LN2 = log(Fraction(2))


def to_places(x: Fraction, places: int) -> Fraction:
    """The nearest multiple of 2^-places."""
    return Fraction(round(x * (1 << places)), 1 << places)


def to_bits(x: Fraction, bits: int) -> Fraction:
    """The nearest number of that many significant bits."""
    return to_places(x, bits - math.frexp(x)[1])


def economise(term: Callable[[int], Fraction], low: Fraction, high: Fraction, count: int) -> list[Fraction]:
    """`count` coefficients whose polynomial stays closest to the series of term(n) x^n from `low` to `high`."""
    offset, slope = (low + high) / (low - high), 2 / (high - low)
    chebyshev = [[Fraction(1)], [offset, slope]]
    while len(chebyshev) < TAYLOR_TERMS:
        before, last = chebyshev[-2:]
        zero = Fraction(0)
        rows = zip([*last, zero], [zero, *last], [*before, zero, zero])
        chebyshev.append([2 * (offset * same + slope * lower) - older for same, lower, older in rows])
    series = [term(n) for n in range(TAYLOR_TERMS)]
    while len(series) > count:
        last = chebyshev[len(series) - 1]
        series = [own - part * series[-1] / last[-1] for own, part in zip(series[:-1], last)]
    return series


def literal(x: Fraction) -> str:
    mantissa, exponent = float(x).hex().split("p")
    return f"{mantissa.rstrip('0').rstrip('.')}p{exponent}" if float(x) else "0"


def pair(x: Fraction, high: Fraction) -> str:
    return f"{{{literal(high)}, {literal(x - high)}}}"


def split(x: Fraction, bits: int = 53) -> str:
    return pair(x, to_bits(x, bits))


def array(comment: str, kind: str, name: str, items: Iterable[str]) -> str:
    cells = [f" {item}," for item in items]
    lines = ["   "]
    for cell in cells:
        if len(lines[-1] + cell) > 120:
            lines.append("   ")
        lines[-1] += cell
    head = f"inline constexpr std::array<{kind}, {len(cells)}> {name}{{{{"
    return "\n".join([f"/// {comment}", head, *lines, "}};"])


def polynomial(
    comment: str, name: str, term: Callable[[int], Fraction], low: Fraction, high: Fraction, count: int
) -> str:
    return array(comment, "double", name, map(literal, economise(term, low, high, count)))


def constant(comment: str, kind: str, name: str, value: str) -> str:
    return f"/// {comment}\ninline constexpr {kind} {name} = {value};"


def trigonometry() -> list[str]:
    step = PI / 64
    first = to_places(step, 32)
    second = to_places(step - first, 58)
    sines = [to_places(sin(to_places(step * j, 300)), 200) for j in range(128)]
    turns = math.floor((1 << 64 * 19) / (2 * PI))
    words = [f"0x{(turns >> 64 * i) % (1 << 64):016X}U" for i in reversed(range(20))]
    zero, reach = Fraction(0), Fraction(246, 10_000) ** 2

    def sine(n: int) -> Fraction:
        return Fraction((-1) ** (n + 1), math.factorial(2 * n + 3))

    def cosine(n: int) -> Fraction:
        return Fraction((-1) ** (n + 1), math.factorial(2 * n + 2))

    return [
        constant("pi / 2.", "DoubleDouble", "quarterTurn", split(PI / 2)),
        constant("64 / pi.", "double", "stepsInRadian", literal(1 / step)),
        array("pi / 64 as a sum. The first two times a whole number below 2^25 are exact.", "double", "stepParts",
              map(literal, [first, second, step - first - second])),
        array("The bits of 1 / (2 pi). The binary point follows the first word.", "std::uint64_t", "turnBits", words),
        array("sin(j pi / 64), with 26 bits in the high part.", "DoubleDouble", "sines", (split(s, 26) for s in sines)),
        polynomial("(sin r - r) / r^3, in r^2.", "sineSeries", sine, zero, reach, 3),
        polynomial("(cos r - 1) / r^2, in r^2.", "cosineSeries", cosine, zero, reach, 3),
        polynomial("The same for a float.", "floatCosineSeries", cosine, zero, reach, 2),
        array("atan(j / 32).", "DoubleDouble", "arctangents", (split(atan(Fraction(j, 32))) for j in range(33))),
        polynomial("(atan r - r) / r^3, in r^2.", "arctangentSeries",
                   lambda n: Fraction((-1) ** (n + 1), 2 * n + 3), zero, Fraction(1, 63) ** 2, 4),
    ]


def exponential() -> list[str]:
    step = LN2 / 128
    reach = Fraction(271, 100_000)

    def term(n: int) -> Fraction:
        return Fraction(1, math.factorial(n + 2))

    return [
        constant("128 / log 2.", "double", "stepsInLogUnit", literal(1 / step)),
        constant("log 2 / 128. The high part times a whole number below 2^18 is exact.", "DoubleDouble", "logStep",
                 split(step, 35)),
        array("2^(j / 128).", "DoubleDouble", "powersOfTwo", (split(exp(to_places(step * j, 300))) for j in range(128))),
        polynomial("(exp r - 1 - r) / r^2.", "exponentialSeries", term, -reach, reach, 4),
    ]


def logarithm() -> list[str]:
    # 128 cells cover 0.707 to 1.414. A cell is 1/256 wide below 1 and 1/128 above, and cell 75 is centred on 1.
    edges = [1 + Fraction(2 * (j - 75) - 1, 512 if j <= 75 else 256) for j in range(129)]
    inverses = [to_places(2 / (low + high), 7 if high < 1 else 8) for low, high in zip(edges, edges[1:])]
    inverses[75] = Fraction(1)
    reach = max(abs(edges[j + side] * inverses[j] - 1) for j in range(128) for side in (0, 1))
    assert reach < Fraction(1, 128), "mantissa * inverse - 1 must fit in a double"

    def term(n: int) -> Fraction:
        return Fraction((-1) ** (n + 1), n + 2)

    return [
        constant("log 2. The high part is a multiple of 2^-42.", "DoubleDouble", "logOfTwo",
                 pair(LN2, to_places(LN2, 42))),
        array("About 1 / the centre of each cell, in 8 bits.", "double", "cellInverses", map(literal, inverses)),
        array("-log of each of those. The high part is a multiple of 2^-42.", "DoubleDouble", "cellLogs",
              (pair(-log(inverse), to_places(-log(inverse), 42)) for inverse in inverses)),
        polynomial("(log(1 + r) - r) / r^2.", "logSeries", term, -reach, reach, 6),
        polynomial("The same for a float.", "floatLogSeries", term, -reach, reach, 3),
        polynomial("(log(1 + r) - r + r^2 / 2) / r^3.", "preciseLogSeries", lambda n: term(n + 1), -reach, reach, 7),
    ]


HEAD = """#pragma once

// Written by tests/framework/math/derive_constants.py.

#include <array>
#include <cstdint>

#include <tactus/math/double_double.hpp>

// clang-format off
namespace tactus::detail::math {"""
FOOT = "}  // namespace tactus::detail::math\n// clang-format on\n"


def main(arguments: list[str]) -> int:
    header = "\n\n".join([HEAD, *trigonometry(), *exponential(), *logarithm(), FOOT])
    match arguments:
        case []:
            sys.stdout.write(header)
            return 0
        case ["--check", path]:
            same = Path(path).read_text(encoding="utf-8") == header
            print(f"{path} {'holds' if same else 'does not hold'} the derived constants")
            return 0 if same else 1
        case _:
            print(__doc__, file=sys.stderr)
            return 2


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
