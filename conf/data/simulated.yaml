# @package _global_
defaults:
  - /preset@preset: ucsf
data:
  name: simulated
