"""Simulated predictions whose truth is known."""

import numpy as np
from scipy.special import expit

from cgain.store.run import Predictions


def predictions(seed=0, rows=1500, slope=1.0, shift=0.0, visits=1):
    """The true log odds are `shift + slope *` the stated ones. Each patient has `visits` copies."""
    generator = np.random.default_rng(seed)
    stated = generator.normal(-1.5, 1.2, rows)
    outcome = generator.random(rows) < expit(shift + slope * stated)
    return of(*(np.repeat(each, visits) for each in (outcome, expit(stated), np.arange(rows))))


def of(outcome, risk, patient=None):
    patient = np.arange(len(outcome)) if patient is None else patient
    return Predictions(np.asarray(outcome, bool), np.zeros(len(outcome), int), patient, risk[None])
