# @package _global_
defaults:
  - /preset@preset: sepsis
data:
  name: sepsis
split:
  folds: 1
