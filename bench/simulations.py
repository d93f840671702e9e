"""Stand-ins for slow simulators, each with a least cost of 0. As a program, it answers points for one of them."""

import json
import math
import random
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

type Vector = list[float]
type Point = dict[str, Any]  # by variable: a number, or a choice's text


class Variable(NamedTuple):
    low: float = 0
    high: float = 1
    log: bool = False
    whole: bool = False
    choices: tuple[str, ...] = ()


class Answer(NamedTuple):
    cost: float
    constraints: Vector  # each is met at zero or less


class Simulation(NamedTuple):
    calls: int  # the budget
    variables: dict[str, Variable]
    cost: Callable[[list[Any]], float]  # of the variables in order; it raises ArithmeticError where it fails
    best: list[Any]
    constraints: Callable[[Vector], Vector] = lambda _: []
    noise: float = 0  # its standard deviation

    def truth(self, point: Point) -> Answer:
        x = [point[name] for name in self.variables]
        return Answer(self.cost(x), self.constraints(x))

    def call(self, point: Point, luck: random.Random) -> Answer:
        cost, constraints = self.truth(point)
        return Answer(cost + luck.gauss(0, self.noise), constraints)


def box(count: int, low: float, high: float, log: bool = False) -> dict[str, Variable]:
    return {f"x{i}": Variable(low, high, log) for i in range(count)}


def place(count: int, seed: int, reach: float) -> Vector:
    """A fixed point, within the reach of the origin on each axis."""
    draws = random.Random(seed)
    return [reach * (2 * draws.random() - 1) for _ in range(count)]


def turned(x: Vector, centre: Vector) -> Vector:
    """Measures x from the centre, along axes that are oblique to those of the box."""
    z = [a - b for a, b in zip(x, centre, strict=True)]
    for i in range(len(z)):
        for j in range(i):
            cos, sin = math.cos(1 + 3 * i + j), math.sin(1 + 3 * i + j)
            z[i], z[j] = cos * z[i] - sin * z[j], sin * z[i] + cos * z[j]
    return z


def squares(z: Vector, condition: float = 1) -> float:
    return sum(math.pow(condition, i / (len(z) - 1)) * c * c for i, c in enumerate(z))


def about(centre: Vector, reach: float, calls: int, cost: Callable[[Vector], float], noise: float = 0) -> Simulation:
    """A cost of turned axes whose origin is the centre."""
    return Simulation(calls, box(len(centre), -reach, reach), lambda x: cost(turned(x, centre)), centre, noise=noise)


def lopsided(z: Vector) -> float:
    return sum((1 + i / 2) * (math.expm1(c) - c) for i, c in enumerate(z))


def kinked(z: Vector) -> float:
    return max(abs(c) * (1 + i) for i, c in enumerate(z)) + squares(z) / 10


def rippled(z: Vector) -> float:
    return squares(z, 4) / 2 + sum(1 - math.cos(5 * c) for c in z)


def pitted(z: Vector) -> float:
    """It fails beyond a plane that passes near the minimum, and in a ball: about half of the box."""
    if z[0] + z[1] > 0.3 or math.dist(z, [-2, 0, 1, 0]) < 1.5:
        raise ArithmeticError("the solver diverged")
    return lopsided(z)


DECAY = [3.0, 0.15, 0.8, 2.2]


def misfit(x: Vector) -> float:
    """Of two decays to their own curve, which makes a long and curved valley."""

    def curve(p: Vector, t: float) -> float:
        return p[0] * math.exp(-p[1] * t) + p[2] * math.exp(-p[3] * t)

    return sum((curve(x, t) - curve(DECAY, t)) ** 2 for t in (0, 0.2, 0.5, 1, 2, 4, 8, 16))


def basins(count: int, wells: int, calls: int) -> Simulation:
    """The first well is the deepest, and the narrowest."""
    centres = [place(count, 100 * count + k, 3.5) for k in range(wells)]

    def cost(x: Vector) -> float:
        depths = ((k > 0) * (0.5 + k / 8) + squares(turned(x, c), 5) / (2 + k / 4) for k, c in enumerate(centres))
        return math.log1p(min(depths))

    return Simulation(calls, box(count, -5, 5), cost, centres[0])


def mast() -> Simulation:
    """The lightest five sections that do not bend too far. Lagrange's condition gives their widths."""
    loads = [90, 48, 21, 8, 2]
    best = [math.pow(load, 1 / 4) * math.cbrt(sum(math.pow(a, 1 / 4) for a in loads)) for load in loads]

    def bending(x: Vector) -> Vector:
        return [sum(load / width**3 for load, width in zip(loads, x, strict=True)) - 1]

    return Simulation(100, box(5, 1, 15), lambda x: sum(x) - sum(best), best, bending)


def lens() -> Simulation:
    """The lowest point that lies in three balls, whose surfaces meet there."""
    best, leans = place(6, 7, 1.5), [[c + 1 for c in place(6, 20 + k, 1.2)] for k in range(3)]
    centres = [[b + c for b, c in zip(best, lean, strict=True)] for lean in leans]
    up = [sum(column) / 3 for column in zip(*leans, strict=True)]

    def outside(x: Vector) -> Vector:
        return [math.dist(x, centre) / math.dist(best, centre) - 1 for centre in centres]

    return Simulation(120, box(6, -4, 4), lambda x: math.sumprod(up, x) - math.sumprod(up, best), best, outside)


# For each catalyst, its handicap and its best temperature; for each solvent, its handicap and its best dose.
CATALYSTS = {"nickel": (0.6, 350), "copper": (0.3, 470), "platinum": (0, 420), "iron": (1, 390)}
SOLVENTS = {"water": (0.4, 0.2), "ethanol": (0, 0.004), "toluene": (0.25, 0.03)}
REACTOR = {
    "catalyst": Variable(choices=tuple(CATALYSTS)),
    "solvent": Variable(choices=tuple(SOLVENTS)),
    "stages": Variable(1, 12, whole=True),
    "temperature": Variable(300, 500),
    "dose": Variable(1e-4, 1, log=True),
    "flow": Variable(0, 5),
}


def waste(x: list[Any]) -> float:
    catalyst, solvent, stages, temperature, dose, flow = x
    heat, excess = (temperature - CATALYSTS[catalyst][1]) / 60, math.log10(dose / SOLVENTS[solvent][1])
    z = [math.log(stages / 4), flow - 1.3 - heat / 2, excess + heat / 3, heat]
    return CATALYSTS[catalyst][0] + SOLVENTS[solvent][0] + math.log1p(squares(z, 2))


AMOUNT, SLOW, FAST = Variable(0.1, 10, log=True), Variable(0.01, 1, log=True), Variable(0.5, 20, log=True)
SIMULATIONS = {
    "smooth": about(place(6, 1, 1.5), 2, 60, lopsided),
    "ill-conditioned": about(place(8, 2, 3), 5, 200, lambda z: math.sqrt(1 + squares(z, 1e4)) - 1),
    "valley": Simulation(150, {"a": AMOUNT, "slow": SLOW, "b": AMOUNT, "fast": FAST}, misfit, DECAY),
    "kinked": about(place(5, 3, 2), 3, 150, kinked),
    "5 basins": basins(2, 5, 50),
    "8 basins": basins(4, 8, 200),
    "rugged": about(place(6, 4, 3), 5, 300, rippled),
    "1 constraint": mast(),
    "3 constraints": lens(),
    "mixed": Simulation(120, REACTOR, waste, ["platinum", "ethanol", 4, 420, 0.004, 1.3]),
    "failing": about(place(4, 5, 1), 3, 100, pitted),
    "noisy": about(place(4, 6, 1.2), 2, 200, lopsided, noise=0.3),
}


def main() -> None:
    """Adds a line to the log for each call. A failure ends the program, as a crash would."""
    name, seed, log = sys.argv[1:]
    with open(log, "a+", buffering=1) as calls:
        for line in sys.stdin:
            calls.write(line)
            luck = random.Random(f"{seed} {calls.tell()}")  # It goes on afresh when the program is started again.
            print(json.dumps(SIMULATIONS[name].call(json.loads(line), luck)._asdict()))


if __name__ == "__main__":
    main()
