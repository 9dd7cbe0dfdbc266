"""Columns that are suspect by themselves: by their values and gaps, or by their names."""

from collections.abc import Iterator

import numpy as np

from cgain.schema import Flags
from cgain.tables.plan.leaks.association import Association
from cgain.tables.plan.leaks.sample import LeakSample

Suspects = Iterator[tuple[int | np.integer, str]]  # a column's place, and the evidence
LEAK_AUROC = 0.97
SHARE, RATIO = 0.3, 30  # of a class that a region holds, and to its share of the other
TIME_AUROC = 0.6  # for a column that is known to hold a time
_FOLLOW_UP_AUROC = 0.8  # for one that is only shaped like it
_SMOOTH_AUROC = 0.87  # from here on, a risk that rises smoothly gives such tails too
_CLASSES = ("without the outcome", "with the outcome")
_REGIONS = {
    "filled": "it is filled",
    "gaps": "it is blank",
    "low": "its lowest values occur",
    "high": "its highest values occur",
    "one": "one of its values occurs",
}


def by_values(link: Association, is_measured: Flags, is_duration: Flags) -> Suspects:
    """Columns with a value, a tail or a gap that belongs to one class. The best reason is first."""
    for place in np.flatnonzero((link.strength >= LEAK_AUROC) & link.beyond_chance):
        yield place, f"alone it gives an AUROC of {link.strength[place]:.2f}"
    rarer = np.arange(2) == link.sizes.argmin()
    filled = 0.5 + abs(link.filled_auroc - 0.5)
    smooth = is_measured & (filled >= _SMOOTH_AUROC) & (filled < LEAK_AUROC)
    for kind, region in _REGIONS.items():
        of_values = kind not in ("filled", "gaps")
        found = link.concentrated(kind, SHARE, RATIO)
        if kind in ("low", "high"):
            found &= ~smooth[:, None]
        # A cause of death is rare, and yet certain. So is the far tail of an honest measurement.
        certain = link.concentrated(kind, 0, RATIO, purity=0.95) & rarer
        found |= certain & ~(is_measured & of_values)[:, None]
        for place, side in np.argwhere(found):
            what = "some of its values occur" if of_values and not is_measured[place] else region
            yield place, f"{what} over {RATIO} times as often in rows {_CLASSES[side]} as in others"
    cut_short = (link.auroc <= 1 - _FOLLOW_UP_AUROC) & link.beyond_chance
    cut_short |= link.concentrated("low", 0.1, RATIO)[:, 1]
    for place in np.flatnonzero(cut_short & is_duration):
        yield place, "like a follow-up time, it starts near zero and is far lower with the outcome"


def by_names(sample: LeakSample) -> Suspects:
    """Columns that are named as from later on, if they also go with the outcome."""
    link, meanings = sample.association, sample.meanings
    # Follow-up ends at the event, whereas a long history or operation makes the event likelier.
    rarer_is_negative = link.sizes[0] < link.sizes[1]
    cut_short = (link.auroc < 0.5) | rarer_is_negative
    timed = (meanings == "days") | ((meanings == "time") & cut_short)
    timed &= sample.is_duration & (link.strength >= TIME_AUROC)
    related = link.related(int(np.isin(meanings, ["later", "days", "time"]).sum()))
    for place in np.flatnonzero(related & (meanings == "later")):
        yield place, "its name speaks of what happened later, and it goes with the outcome"
    for place in np.flatnonzero(related & timed):
        yield place, "it seems to be a length of stay or follow-up, and it goes with the outcome"
