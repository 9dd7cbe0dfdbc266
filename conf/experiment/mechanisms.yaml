# @package _global_
# The same share of cells, hidden in three ways.
seeds: 3
out: outputs/mechanisms
missing:
  rate: 0.4
hydra:
  sweeper:
    params:
      model: classifier_gain_plus,plus_label_blind,classifier_gain,simple,boosting,logistic
      missing.mechanism: mcar,mar,mnar
