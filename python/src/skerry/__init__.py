"""Fit models and optimise formulas, simulators and Python functions with Skerry.

>>> result = skerry.run({"data": frame, "variables": {"a": (0, 9), "k": (0, 1)}, "fit": "y ~ a*exp(-k*t)"})
>>> result = skerry.minimize(lambda x: (x - 1) ** 2, {"x": (-5, 5)}, stop={"evaluations": 30})
>>> result.objective, result.variables

The search is that of Skerry's two programs, which this package starts.
"""

from ._function import maximize, minimize
from ._local import run
from ._result import Infeasible, Result, RunFailed, load
from ._server import Job, Server

__all__ = ["Infeasible", "Job", "Result", "RunFailed", "Server", "load", "maximize", "minimize", "run"]
