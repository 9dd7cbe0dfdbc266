# @package _global_
# A first look, on the simulated cohort.
seeds: 3
upper_bound: true
out: outputs/quickstart
missing:
  rate: 0.2
hydra:
  sweeper:
    params:
      model: classifier_gain_plus,classifier_gain,simple,mice,gain,boosting,logistic
