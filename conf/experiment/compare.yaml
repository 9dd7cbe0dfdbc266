# @package _global_
# What `cgain compare` runs.
defaults:
  - override /data: table
seeds: 1  # each method is already an ensemble
split:
  tested: null  # a large table needs fewer than all its folds
  inner_folds: 3
out: outputs/compare
hydra:
  sweeper:
    params:
      model: classifier_gain_plus,classifier_gain,simple,mice,gain,boosting,logistic
