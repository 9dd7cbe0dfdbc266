# @package _global_
# Apart from config.yaml, whose own overrides would outrank an experiment's.
defaults:
  - override /hydra/launcher: joblib
  - override /hydra/hydra_logging: none
  - override /hydra/job_logging: none

# The store is the only record of a sweep, so Hydra writes no folders of its own.
hydra:
  output_subdir: null
  sweep:
    dir: .
    subdir: ""
