# @package _global_
# Does any reading of the paper give its lead? Table 4 at 20%, then one change at a time.
# It needs data.path.
defaults:
  - override /data: sepsis
protocol: paper
seeds: 3
upper_bound: true
out: outputs/readings
missing:
  rate: 0.2
changes:
  - split.septic=500,1500,2451
  - model.k=2,5
  - model.reduction=sum
  - model.detach=true
  - model.selection=last
  - model.epochs=50
  - model.generator_rate=0.0005,0.002 model.discriminator_rate=0.0005,0.002
hydra:
  sweeper:
    params:
      model: classifier_gain,simple,mice
