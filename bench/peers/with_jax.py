"""DE/rand/1/bin on Rastrigin's function, as one compiled JAX program for all demes and generations.

It does a little less than Skerry: its donors need not differ, and its demes exchange nobody.
"""

import time

import jax
import jax.numpy as jnp

from bench.task import CR, PROBLEMS, F, Outcome, Task, serve

GENERATIONS = 200  # in one call
LOWER, UPPER, _ = PROBLEMS["rastrigin"]

type Deme = tuple[jax.Array, jax.Array]  # its individuals, and their costs


def scored(individuals: jax.Array) -> Deme:
    return individuals, (individuals**2 - 10 * jnp.cos(2 * jnp.pi * individuals) + 10).sum(axis=-1)


def renew(deme: Deme, key: jax.Array) -> tuple[Deme, None]:
    parents, costs = deme
    size, genes = parents.shape
    keys = jax.random.split(key, 3)
    base, plus, minus = (parents[who] for who in jax.random.randint(keys[0], (3, size), 0, size, jnp.int32))
    always = jax.random.randint(keys[1], (size, 1), 0, genes, jnp.int32) == jnp.arange(genes)
    crosses = always | (jax.random.uniform(keys[2], (size, genes), jnp.float32) < CR)
    children, their_costs = scored(jnp.where(crosses, (base + F * (plus - minus)).clip(LOWER, UPPER), parents))
    placed = their_costs <= costs
    return (jnp.where(placed[:, None], children, parents), jnp.minimum(their_costs, costs)), None


def evolve(deme: Deme, key: jax.Array) -> Deme:
    return jax.lax.scan(renew, deme, jax.random.split(key, GENERATIONS))[0]


def solve(task: Task) -> Outcome:
    jax.config.update("jax_enable_x64", task.precision == "float64")  # type: ignore[no-untyped-call]

    @jax.jit
    def evolve_all(demes: Deme, call: int) -> Deme:
        return jax.vmap(evolve)(demes, jax.random.split(jax.random.fold_in(key, call), task.demes))

    key, shape = jax.random.key(task.seed), (task.demes, task.size, task.genes)
    demes = evolve_all(scored(jax.random.uniform(key, shape, task.precision, LOWER, UPPER)), 0)
    demes[1].block_until_ready()
    start, calls = time.perf_counter(), 0
    while (seconds := time.perf_counter() - start) < task.seconds:
        calls += 1
        demes = evolve_all(demes, calls)
        demes[1].block_until_ready()
    return Outcome(calls * GENERATIONS * task.demes * task.size, seconds, float(demes[1].min()))


if __name__ == "__main__":
    serve(solve)
