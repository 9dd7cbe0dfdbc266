# @package _global_
# The paper's Table 6, on the simulated cohort unless given data=ucsf data.path=FILE.
out: outputs/reproduction
hydra:
  sweeper:
    params:
      model: classifier_gain,simple,mice,gain
