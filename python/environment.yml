# What builds, tests and lints this folder, on the oldest Python that the package takes. scripts/conda installs it.
dependencies:
  - python=3.11
  - pip
  - hatchling
  - pytest
  - pandas
  - ipykernel
  - psutil
  - ruff=0.16
  - mypy=1.20
