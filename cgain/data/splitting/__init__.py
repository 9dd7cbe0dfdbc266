"""From a cohort to its folds, with their hidden cells."""
