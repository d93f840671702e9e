# The peers, and the linters of this folder. scripts/python installs them.
dependencies:
  - python=3.13
  - pygmo=2.19
  - scipy
  - jax
  - matplotlib-base
  - pyyaml
  - types-pyyaml
  - ruff=0.16
  - mypy=1.20
