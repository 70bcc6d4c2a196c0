"""Writes coefficients.rs beside this script, with mpmath: `python make_coefficients.py`.

Each polynomial is a weighted minimax fit by Lawson's iteration. Its coefficients are rounded one at
a time from the lowest, and the later ones are fitted again to make up for it.
"""

import struct
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import mpmath as mp

Real = Any  # mpmath has no types.
Function = Callable[[Real], Real]
T = TypeVar("T")

mp.mp.dps = 120
OUTPUT = Path(__file__).with_name("coefficients.rs")
NODES = 160
LAWSON_STEPS = 12
LN_2 = mp.log(2)
# Reductions round their quotients, so a rest may lie a little outside its interval.
SLACK = mp.mpf("1.002")

# These are written out too, as the Rust must agree with them.
TAIL_LIFT = 64
CENTRE_ORIGIN, CENTRE_END, TAIL_ORIGIN, TAIL_END = 2.0, 5.0, 0.4375, 20.0
GAMMA_START, GAMMA_END, GAMMA_POLE = 0.7, 4.0, 1.25


@dataclass(frozen=True)
class Format:
    name: str
    bits: int

    def either(self, single: T, double: T) -> T:
        return single if self is SINGLE else double

    def rounded(self, value: Real) -> Real:
        with mp.workprec(self.bits):
            return +mp.mpf(value)

    def literal(self, value: Real) -> str:
        """The shortest that gives the value."""
        code, exact = self.either("f", "d"), float(self.rounded(value))
        texts = (f"{exact:.{digits}e}" for digits in range(17))
        same = (
            text for text in texts if struct.pack(code, float(text)) == struct.pack(code, exact)
        )
        return repr(float(next(same))).replace("e+", "e")


SINGLE, DOUBLE = Format("f32", 24), Format("f64", 53)


@dataclass(frozen=True)
class Fit:
    """`function` from `start` to `end`, whose error is measured in units of `unit`."""

    terms: int
    start: Real
    end: Real
    function: Function
    unit: Function
    given: tuple[Real, ...] = ()

    def solve(self, form: Format) -> tuple[list[Real], Real]:
        """The coefficients from the lowest, and the worst error in units of the last place."""
        middle, reach = mp.mpf(self.start + self.end) / 2, mp.mpf(self.end - self.start) / 2
        nodes = [middle + reach * mp.cospi(mp.mpf(2 * i + 1) / (2 * NODES)) for i in range(NODES)]
        values, units = [self.function(x) for x in nodes], [abs(self.unit(x)) for x in nodes]
        powers = [[x**k for x in nodes] for k in range(2 * self.terms)]

        def errors(coefficients: list[Real]) -> list[Real]:
            found = (mp.fdot(coefficients, row) for row in zip(*powers[: self.terms], strict=True))
            return [abs(a - b) / unit for a, b, unit in zip(found, values, units, strict=True)]

        weights = [unit**-2 for unit in units]
        for _ in range(LAWSON_STEPS):
            weighted = [weight * value for weight, value in zip(weights, values, strict=True)]
            moments = [mp.fdot(weights, row) for row in powers]
            sides = [mp.fdot(weighted, row) for row in powers[: self.terms]]
            missed = errors(completed(list(self.given), moments, sides))
            worst = max(missed)
            weights = [weight * miss / worst for weight, miss in zip(weights, missed, strict=True)]
        known = list(self.given)
        while len(known) < self.terms:
            known.append(form.rounded(completed(known, moments, sides)[len(known)]))
        return known, max(errors(known)) * 2**form.bits


def completed(known: list[Real], moments: list[Real], sides: list[Real]) -> list[Real]:
    """`known`, and the further coefficients that solve the normal equations."""
    free = range(len(known), len(sides))
    matrix = mp.matrix([[moments[i + j] for j in free] for i in free])
    rest = [sides[i] - mp.fdot(known, moments[i : i + len(known)]) for i in free]
    return known + list(mp.lu_solve(matrix, rest))


def relative(terms: int, start: Real, end: Real, function: Function, *given: Real) -> Fit:
    return Fit(terms, start, end, function, function, given)


def odd(terms: int, end: Real, function: Function, slope: Real = 1) -> Fit:
    """P of function(x) = slope x + x^3 P(x^2)."""

    def ratio(square: Real) -> Real:
        return function(mp.sqrt(square)) / mp.sqrt(square)

    return Fit(terms, 0, end**2, lambda z: (ratio(z) - slope) / z, lambda z: ratio(z) / z)


def beyond_linear(terms: int, start: Real, end: Real, function: Function) -> Fit:
    """P of function(x) = x + x^2 P(x)."""
    return Fit(terms, start, end, lambda x: (function(x) - x) / x**2, lambda x: function(x) / x**2)


def exp(form: Format) -> Fit:
    """P of `exp(x) = 1 + x + x^2 P(x)`, within ln(2)/2 of zero."""
    return beyond_linear(form.either(5, 10), -SLACK * LN_2 / 2, SLACK * LN_2 / 2, mp.expm1)


def exp2(form: Format) -> Fit:
    """`2^x`, within 1/2 of zero."""
    return relative(form.either(7, 12), -SLACK / 2, SLACK / 2, lambda x: 2**x, 1)


LOG_REACH = SLACK * (mp.sqrt(2) - 1) / (mp.sqrt(2) + 1)


def ln(form: Format) -> Fit:
    """For `f32`, P of `ln(1 + x) = x + x^2 P(x)`; for `f64`, of `2 atanh(s) = 2s + s^3 P(s^2)`."""
    direct = beyond_linear(8, mp.sqrt(0.5) / SLACK - 1, SLACK * mp.sqrt(2) - 1, mp.log1p)
    return form.either(direct, odd(7, LOG_REACH, lambda s: 2 * mp.atanh(s), 2))


def log2(form: Format) -> Fit:
    """P of `log2((1 + s) / (1 - s)) = 2 s / ln(2) + s^3 P(s^2)`, to more than full precision."""
    return odd(form.either(4, 8), LOG_REACH, lambda s: 2 * mp.atanh(s) / LN_2, 2 / LN_2)


def sin(form: Format) -> Fit:
    """P of `sin(x) = x + x^3 P(x^2)`, within pi/4 of zero."""
    return odd(form.either(3, 6), form.either(1.01, SLACK) * mp.pi / 4, mp.sin)


def cos(form: Format) -> Fit:
    """P of `cos(x) = P(x^2)`, within pi/4 of zero."""
    end = form.either(1.01, SLACK) * mp.pi / 4
    return relative(form.either(5, 8), 0, end**2, lambda z: mp.cos(mp.sqrt(z)), 1)


def asin(form: Format) -> Fit:
    """P of `asin(x) = x + x^3 P(x^2)`, up to 1/2."""
    return odd(form.either(5, 12), 0.5, mp.asin)


def atan(form: Format) -> Fit:
    """P of `atan(x) = x + x^3 P(x^2)`, up to 1."""
    return odd(form.either(8, 19), 1, mp.atan)


def erf_near(form: Format) -> Fit | None:
    """P of `erf(x) = x + x P(x^2)`, up to 1."""

    def ratio(square: Real) -> Real:
        return mp.erf(mp.sqrt(square)) / mp.sqrt(square)

    return form.either(Fit(6, 0, 1, lambda z: ratio(z) - 1, ratio), None)


def erf_far(form: Format) -> Fit:
    """For `f32`, `log2(erfc(x))` from 1 to 4; for `f64`, P of `-ln(erfc(x)) = x + x P(x)` to 6."""

    def unit(x: Real) -> Real:
        return mp.erf(x) / mp.erfc(x)

    single = Fit(7, 1, 4, lambda x: mp.log(mp.erfc(x), 2), lambda x: unit(x) / LN_2)
    double = Fit(23, 0, 6, lambda x: -mp.log(mp.erfc(x)) / x - 1, lambda x: unit(x) / x)
    return form.either(single, double)


def mills(form: Format, unit: Real, height: Real) -> tuple[Real, Real, Fit]:
    """`2^TAIL_LIFT exp(-z^2) / (height erfc(z))` at z = x / unit, as slope x + P(x / (x + pole)).

    A search chose the poles, and a slope for `f32` a little above the asymptote's.
    """
    lift = mp.mpf(2) ** TAIL_LIFT / height
    slope = form.rounded(lift * mp.sqrt(mp.pi) / unit * form.either(1.000222, 1))
    pole = form.rounded(mp.nint(unit * form.either(2.72, 2.6) * 32) / 32)
    end = unit * form.either(10.1, 27.3)

    def ratio(u: Real) -> Real:
        z = pole * u / (1 - u) / unit
        return lift * mp.exp(-z * z) / mp.erfc(z)

    def bend(u: Real) -> Real:
        return ratio(u) - slope * pole * u / (1 - u)

    return slope, pole, Fit(form.either(9, 25), 0, end / (end + pole), bend, ratio, (lift,))


def erfinv_of_depth(depth: Real) -> tuple[Real, Real]:
    """The x whose `-ln(1 - x^2)` this is, and erfinv(x)."""
    x = mp.sqrt(-mp.expm1(-depth))
    log_tail = -depth - mp.log1p(x)
    y = mp.sqrt(depth)
    for _ in range(10):  # Newton's method on ln(erfc(y)).
        tail = mp.erfc(y)
        y += (mp.log(tail) - log_tail) * tail * mp.exp(y * y) * mp.sqrt(mp.pi) / 2
    return x, y


def erfinv_centre(form: Format) -> Fit:
    """`erfinv(x) / x` by `w - CENTRE_ORIGIN`, where `w = -ln(1 - x^2)` is up to `CENTRE_END`."""

    def ratio(t: Real) -> Real:
        x, y = erfinv_of_depth(t + CENTRE_ORIGIN)
        return y / x

    return relative(form.either(10, 22), -CENTRE_ORIGIN, CENTRE_END - CENTRE_ORIGIN, ratio)


def erfinv_between(terms: int, least_depth: float, greatest_depth: float) -> Fit:
    def excess(t: Real) -> Real:
        depth = (t + TAIL_ORIGIN) ** -4
        return erfinv_of_depth(depth)[1] / mp.sqrt(depth) - 1

    start, end = (mp.mpf(w) ** -0.25 - TAIL_ORIGIN for w in (greatest_depth, least_depth))
    return Fit(terms, start, end, excess, lambda _: 1)


def erfinv_tail(form: Format) -> Fit:
    """`erfinv(x) / sqrt(w) - 1` by `w^(-1/4) - TAIL_ORIGIN`: for `f64`, up to `TAIL_END`."""
    return erfinv_between(form.either(11, 21), CENTRE_END, form.either(102, TAIL_END))


def erfinv_far_tail(form: Format) -> Fit | None:
    """The same beyond `TAIL_END`."""
    return form.either(None, erfinv_between(21, TAIL_END, 744))


def gamma_near(form: Format, function: Function) -> Fit:
    start, end = (mp.mpf(x - 2) / (x + GAMMA_POLE) for x in (GAMMA_START, GAMMA_END))
    return relative(
        form.either(11, 23), start, end, lambda u: function((2 + GAMMA_POLE * u) / (1 - u))
    )


def lgamma_near(form: Format) -> Fit:
    """`lgamma(x) / ((x - 1) (x - 2))` by `(x - 2) / (x + GAMMA_POLE)`, from `GAMMA_START` on."""
    return gamma_near(form, lambda x: mp.loggamma(x) / ((x - 1) * (x - 2)))


def lgamma_far(form: Format) -> Fit:
    """P of `lgamma(x) = (x - 1/2) ln(x) - x + ln(2 pi) / 2 + P(1 / x^2) / x`, past `GAMMA_END`."""

    def rest(z: Real) -> Real:
        x = 1 / mp.sqrt(z)
        return x * (mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2)

    def unit(z: Real) -> Real:
        return mp.loggamma(1 / mp.sqrt(z)) / mp.sqrt(z)

    return Fit(form.either(3, 8), 0, GAMMA_END**-2, rest, unit)


DIGAMMA_ROOT = mp.findroot(mp.digamma, 1.5)


def digamma_near(form: Format) -> Fit:
    """`digamma(x) / (x - DIGAMMA_ROOT)`, likewise."""
    return gamma_near(form, lambda x: mp.digamma(x) / (x - DIGAMMA_ROOT))


def digamma_far(form: Format) -> Fit:
    """P of `digamma(x) = ln(x) - 1 / (2 x) + P(1 / x^2) / x^2`, from `GAMMA_END` on."""

    def rest(z: Real) -> Real:
        x = 1 / mp.sqrt(z)
        return (mp.digamma(x) - mp.log(x) + 1 / (2 * x)) / z

    return Fit(form.either(3, 9), 0, GAMMA_END**-2, rest, lambda z: 1 / z)


POLYNOMIALS: list[Callable[[Format], Fit | None]] = [
    *(exp, exp2, ln, log2, sin, cos, asin, atan),
    *(erf_near, erf_far, erfinv_centre, erfinv_tail, erfinv_far_tail),
    *(lgamma_near, lgamma_far, digamma_near, digamma_far),
]
# Each with the number of floats whose sum it is.
CONSTANTS = {
    "LN_2": (LN_2, 2),
    "LOG2_E": (1 / LN_2, 2),
    "LOG10_2": (mp.log10(2), 2),
    "LOG10_E": (mp.log10(mp.e), 2),
    "FRAC_PI_2": (mp.pi / 2, 3),
    "DIGAMMA_ROOT": (DIGAMMA_ROOT, 2),
}
BOUNDS = {
    "TAIL_LIFT": TAIL_LIFT,
    "CENTRE_END": CENTRE_END,
    "CENTRE_ORIGIN": CENTRE_ORIGIN,
    "TAIL_ORIGIN": TAIL_ORIGIN,
    "TAIL_END": TAIL_END,
    "GAMMA_POLE": GAMMA_POLE,
    "GAMMA_START": GAMMA_START,
    "GAMMA_END": GAMMA_END,
}


def table(numbers: Callable[[Format], list[Real]]) -> str:
    single, double = (", ".join(map(form.literal, numbers(form))) for form in (SINGLE, DOUBLE))
    return f"Table {{ single: &[{single}], double: &[{double}] }}"


def fitted(name: str, fit: Callable[[Format], Fit | None]) -> str:
    def coefficients(form: Format) -> list[Real]:
        if (problem := fit(form)) is None:
            return []
        found, error = problem.solve(form)
        print(f"{name} {form.name}: {len(found)} terms, {float(error):.2g} ulp")
        return found

    return table(coefficients)


def in_parts(value: Real, count: int) -> str:
    def parts(form: Format) -> list[Real]:
        found: list[Real] = []
        for _ in range(count):
            found.append(form.rounded(value - sum(found)))
        return found

    return table(parts)


def mills_items(name: str, unit: Real, height: Real) -> Iterator[str]:
    yield f"pub const {name}_SLOPE: Table = {table(lambda form: [mills(form, unit, height)[0]])};"
    yield f"pub const {name}_POLE: Table = {table(lambda form: [mills(form, unit, height)[1]])};"
    bend = fitted(name, lambda form: mills(form, unit, height)[2])
    yield f"pub const {name}_BEND: Table = {bend};"


def items() -> Iterator[str]:
    yield "//! Written by `make_coefficients.py`. Polynomials start with their lowest term,"
    yield "//! and constants are sums of ever smaller parts.\n"
    yield '#![allow(clippy::approx_constant, reason = "the script derives them")]\n'
    yield "use super::format::Table;\n"
    for name, bound in BOUNDS.items():
        yield f"pub const {name}: {'i32' if isinstance(bound, int) else 'f64'} = {bound};"
    yield ""
    for name, (value, count) in CONSTANTS.items():
        yield f"pub const {name}: Table = {in_parts(value, count)};"
    for fit in POLYNOMIALS:
        name = fit.__name__.upper()
        yield f"\n/// {fit.__doc__}\npub const {name}: Table = {fitted(name, fit)};"
    yield "\n/// `2^TAIL_LIFT exp(-x^2) / erfc(x)` is `SLOPE x + BEND(x / (x + POLE))`."
    yield from mills_items("ERFC", 1, 1)
    yield "\n/// The same for `2^TAIL_LIFT exp(-x^2 / 2) / normal_cdf(-x)`."
    yield from mills_items("NORMAL", mp.sqrt(2), 0.5)


if __name__ == "__main__":
    OUTPUT.write_text("\n".join(items()) + "\n")
    subprocess.run(["rustfmt", "--edition=2024", OUTPUT], check=True)
