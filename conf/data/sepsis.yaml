# @package _global_
preset: sepsis
data:
  name: sepsis
split:
  folds: 1
