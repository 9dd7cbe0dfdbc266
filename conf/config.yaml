defaults:
  - _self_
  - data: simulated
  - model: classifier_gain
  - hydra/settings
  - hydra/launcher_defaults: null  # follows hydra/launcher
  - experiment: null

preset: none  # the methods' settings for the data: the paper's for sepsis or ucsf, or none
protocol: native  # native, knn_smote or paper
seeds: 5  # initialisations; the split and the mask have seeds of their own
out: outputs/runs
upper_bound: false  # add `simple` at rate 0 to the sweep
changes: []  # overrides; the sweep runs once more with each entry
keep_patients: []  # identifiers whose imputations are stored, for single-patient panels

missing:
  rate: 0.0  # the share of cells hidden on top of the real gaps
  mechanism: mcar  # mcar, mar or mnar
  seed: 0

split:
  folds: 5  # 1 is a single 80/10/10 split
  tested: 0  # how many of the folds are run; 0 is all, and null suits the table's size
  seed: 0
  min_importance: 0.0  # keep features whose forest importance is above this; the paper used 0.02
  inner_folds: 0  # with 2 or more, every method learns from all rows and is calibrated out of fold
  septic: 1029  # the real septic patients that SMOTE blends, for sepsis under protocol=paper

trainer:
  accelerator: auto  # auto, cpu or gpu
  tensorboard: true
