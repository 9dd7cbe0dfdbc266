# @package _global_
# The paper's Table 4. It needs data.path.
defaults:
  - override /data: sepsis
protocol: paper
upper_bound: true
out: outputs/reproduction
hydra:
  sweeper:
    params:
      model: classifier_gain,simple,mice,gain
      missing.rate: 0.2,0.25,0.3,0.35,0.4,0.45,0.5
