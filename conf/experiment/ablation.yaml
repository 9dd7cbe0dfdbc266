# @package _global_
# Classifier-GAIN Plus, and five variants that each change one thing.
seeds: 3
out: outputs/ablation
hydra:
  sweeper:
    params:
      model: classifier_gain_plus,plus_adversary,plus_label_blind,plus_no_mask,plus_single,plus_networks
      missing.rate: 0,0.4
