# The peers, and the linters of this folder. scripts/python installs them.
dependencies:
  - python=3.13
  - pygmo=2.19
  - scipy
  - optuna
  - cma
  - diffrax=0.5
  - equinox=0.11  # conda-forge's newest diffrax needs this, and an old JAX.
  - jax=0.4.35
  - matplotlib-base
  - pyyaml
  - types-pyyaml
  - ruff=0.16
  - mypy=1.20
