"""Sums of squares of random points, as one compiled JAX program with diffrax. There is no search.

Its arguments are a run file from write_near_answer and the name of a solver. It prints an Outcome.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

import diffrax
import jax
import jax.numpy as jnp
import numpy as np

from bench.peers.calibrate_with_scipy import Equations
from bench.task import Outcome

# Skerry's, from internal/ode/stepper.cl. The absolute one, for states near 1, is looser than Skerry's.
TOLERANCES = {"float64": (1e-7, 1e-9), "float32": (3e-5, 1e-6)}
SECONDS = 2


def scorer(file: Path, solver: str) -> Callable[[jax.Array], jax.Array]:
    """Returns a function from points, one in each row, to their sums of squares."""
    run = json.loads(file.read_text())
    jax.config.update("jax_enable_x64", run["precision"] == "float64")  # type: ignore[no-untyped-call]
    table, equations = np.genfromtxt(file.parent / run["data"], delimiter=",", names=True), Equations(run, jnp)
    rtol, atol = TOLERANCES[run["precision"]]

    def squares(point: jax.Array) -> jax.Array:
        equations.names.update(zip(run["variables"], point, strict=True))
        solution = diffrax.diffeqsolve(
            diffrax.ODETerm(lambda t, y, _: jnp.stack(equations.rates(t, y))),  # type: ignore[arg-type]
            getattr(diffrax, solver)(),
            t0=0,
            t1=table["t"][-1],
            dt0=None,
            y0=jnp.array(equations.start(0, equations.states), float),
            saveat=diffrax.SaveAt(ts=jnp.array(table["t"])),
            stepsize_controller=diffrax.PIDController(rtol, atol),
            throw=False,
        )
        courses = dict(zip(equations.states, jnp.asarray(solution.ys).T, strict=True))
        fits = (fit.split(" ~ ") for fit in run["fit"])
        return jnp.square(jnp.stack([table[column] - courses[state] for column, state in fits])).sum()

    return jax.jit(jax.vmap(squares))


def measure(file: Path, solver: str) -> Outcome:
    score, box = scorer(file, solver), np.array(list(json.loads(file.read_text())["variables"].values()))
    batch = 1 << 10 if jax.default_backend() == "cpu" else 1 << 18
    points = jnp.array(np.random.default_rng(1).uniform(box[:, 0], box[:, 1], (batch, len(box))))
    best = float(score(points).min())
    start, calls = time.perf_counter(), 0
    while (seconds := time.perf_counter() - start) < SECONDS:
        score(points).block_until_ready()
        calls += 1
    return Outcome(calls * batch, seconds, best)


if __name__ == "__main__":
    print(json.dumps(measure(Path(sys.argv[1]), sys.argv[2])))
