"""Laws to discover: 40 drawn at random from the 100 of Udrescu and Tegmark (2020), with their ranges."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

type Column = NDArray[np.float64]

ROWS = 500
NAMES = {"pi": np.pi} | {f.__name__: f for f in (np.sin, np.cos, np.sqrt, np.exp, np.log, np.tanh, np.arcsin)}


@dataclass(frozen=True)
class Law:
    formula: str
    usual: tuple[float, float] = (1, 5)  # the range of an input that has none of its own
    ranges: dict[str, tuple[float, float]] = field(default_factory=dict)

    def inputs(self, random: np.random.Generator) -> dict[str, Column]:
        names = sorted(set(re.findall(r"[A-Za-z]\w*", self.formula)) - set(NAMES))
        return {name: random.uniform(*self.ranges.get(name, self.usual), ROWS) for name in names}

    def write(self, path: Path, noise: float, seed: int) -> None:
        """Writes a table whose last column is the law, with Gaussian noise of a share of its root mean square."""
        random = np.random.default_rng(seed)
        inputs = self.inputs(random)
        out = evaluate([self.formula], inputs)
        out = out + random.normal(0, noise * np.sqrt(np.mean(out**2)), ROWS)
        table = np.column_stack([*inputs.values(), out])
        np.savetxt(path, table, fmt="%.17g", delimiter=",", header=",".join([*inputs, "out"]), comments="")

    def is_recovered(self, lines: list[str], functions: Mapping[str, object] = NAMES) -> bool:
        """A model may differ from the law by a factor or an offset. Every other constant must be right."""
        inputs = self.inputs(np.random.default_rng(0))
        law, model = evaluate([self.formula], inputs), evaluate(lines, {**functions, **inputs})
        if not np.all(np.isfinite(model)) or np.ptp(model) == 0:
            return False
        rest = min(np.var(law - model), np.mean((law - model * (law @ model) / (model @ model)) ** 2))
        return bool(rest < 1e-16 * np.var(law))  # A long approximation can reach 1e-14.


def evaluate(lines: list[str], given: Mapping[str, object]) -> Column:
    """The value of the last line. Those before it define names, as in "t1 = x*x"."""
    names: dict[str, object] = {**NAMES, **given}
    with np.errstate(all="ignore"):
        for line in lines:
            name, _, formula = line.rpartition(" = ")
            names[name] = value = eval(formula.replace("^", "**"), names)
    return np.broadcast_to(np.asarray(value, dtype=float), ROWS)


SLOWER_THAN_LIGHT = {"v": (1.0, 2.0), "c": (3.0, 10.0)}

TUNED_ON = {
    "I.12.11": Law("q*(Ef + B*v*sin(theta))"),
    "I.16.6": Law("(u + v)/(1 + u*v/c^2)"),
    "I.18.4": Law("(m1*r1 + m2*r2)/(m1 + m2)"),
    "I.18.14": Law("m*r*v*sin(theta)"),
    "I.27.6": Law("1/(1/d1 + n/d2)"),
    "I.30.5": Law("arcsin(w/(n*d))", ranges={"w": (1, 2), "d": (2, 5)}),
    "I.44.4": Law("n*kb*T*log(V2/V1)"),
    "II.3.24": Law("P/(4*pi*r^2)"),
    "II.4.23": Law("q/(4*pi*epsilon*r)"),
    "II.6.15b": Law("p/(4*pi*epsilon)*3*cos(theta)*sin(theta)/r^3", (1, 3)),
    "II.8.31": Law("epsilon*Ef^2/2"),
    "II.10.9": Law("sigma/epsilon/(1 + chi)"),
    "II.11.3": Law("q*Ef/(m*(w0^2 - w^2))", (1, 3), {"w0": (3, 5), "w": (1, 2)}),
    "II.15.5": Law("-p*Ef*cos(theta)"),
    "II.34.29a": Law("q*h/(4*pi*m)"),
    "II.35.18": Law("n0/(exp(mu*B/(kb*T)) + exp(-mu*B/(kb*T)))", (1, 3)),
    "II.38.14": Law("Y/(2*(1 + sigma))"),
    "III.4.32": Law("1/(exp(h/(2*pi)*w/(kb*T)) - 1)"),
    "III.19.51": Law("-m*q^4/(2*(4*pi*epsilon)^2*(h/(2*pi))^2)/n^2"),
    "III.21.20": Law("-rho*q*A/m"),
}

HELD_BACK = {
    "I.8.14": Law("sqrt((x2 - x1)^2 + (y2 - y1)^2)"),
    "I.10.7": Law("m/sqrt(1 - v^2/c^2)", ranges=SLOWER_THAN_LIGHT),
    "I.11.19": Law("x1*y1 + x2*y2 + x3*y3"),
    "I.13.12": Law("G*m1*m2*(1/r2 - 1/r1)"),
    "I.14.4": Law("k*x^2/2"),
    "I.29.4": Law("w/c", (1, 10)),
    "I.34.8": Law("q*v*B/p"),
    "I.34.1": Law("w/(1 - v/c)", ranges=SLOWER_THAN_LIGHT),
    "I.39.22": Law("n*kb*T/V"),
    "I.43.16": Law("mu*q*V/d"),
    "II.8.7": Law("3/5*q^2/(4*pi*epsilon*d)"),
    "II.11.20": Law("n*p^2*Ef/(3*kb*T)"),
    "II.11.28": Law("1 + n*alpha/(1 - n*alpha/3)", (0, 1)),
    "II.15.4": Law("-mu*B*cos(theta)"),
    "II.35.21": Law("n*mu*tanh(mu*B/(kb*T))"),
    "III.7.38": Law("2*mu*B/(h/(2*pi))"),
    "III.8.54": Law("sin(En*t/(h/(2*pi)))^2", (1, 2), {"h": (1, 4)}),
    "III.9.52": Law("p*Ef*t/(h/(2*pi))*sin((w - w0)*t/2)^2/((w - w0)*t/2)^2", (1, 3), {"w": (1, 5), "w0": (1, 5)}),
    "III.14.14": Law("I0*(exp(q*V/(kb*T)) - 1)", (1, 2), {"I0": (1, 5)}),
    "III.15.12": Law("2*U*(1 - cos(k*d))"),
}
