# Table 3 and Appendix B.2.
simple: &classifier
  epochs: 30
  batch_size: 16
  learning_rates: [0.0005, 0.001, 0.002]
  weight_decay: 5.0e-4
  dropout: 0.1
  classifier_hidden: [32, 16]
  selection: auroc
mice:
  <<: *classifier
  max_rounds: 100
  tolerance: 0.001
gain:
  <<: *classifier
  imputer_epochs: 50
  generator_hidden: [64, 32]
  discriminator_hidden: [64, 32]
  hint_rate: 0.9
  alpha: 5
  withheld: 0
classifier_gain:
  <<: *classifier
  epochs: 50
  batch_size: 128
  generator_hidden: [64, 32]
  discriminator_hidden: [64, 32]
  k: 1
  hint_rate: 0.9
  alpha: 5
  beta: 1
  reduction: mean
