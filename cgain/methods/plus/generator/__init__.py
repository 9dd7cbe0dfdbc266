"""Plus's generator of draws: a Bayesian mixture of Gaussian copulas, guided by a classifier."""
