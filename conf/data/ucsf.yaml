# @package _global_
preset: ucsf
data:
  name: ucsf
