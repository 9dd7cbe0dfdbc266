import numpy as np
from matplotlib.figure import Figure

from cgain.data.summary.bins import NumericBins, levelled
from cgain.report.rendering.clinical import draw_risks
from cgain.store.run import Predictions


def test_only_a_pool_of_sparse_bins_is_taken_for_one():
    counts = [40, 40, 40, 20, 3, 3, 1, 0, 0, 0]
    stored = NumericBins(0, 1, 10).thousandths(np.repeat(np.arange(10.0), counts))
    assert levelled(np.array(stored), sum(counts)).tolist() == [count < 5 for count in counts]


def test_risks_that_are_withheld_are_marked_and_those_that_are_pooled_get_no_bar():
    events = [2, 9, 4, 8, 3, 3, 0, 0, 6, 5]
    risk = np.repeat(np.tile(np.arange(0.05, 1, 0.1), 2), [*events, *[6] * 10])
    rows, axes = np.arange(100), Figure().subplots()
    draw_risks(axes, Predictions(rows < 40, 0 * rows, rows, risk[None]), 1)
    bars, pools = (40 * patch.get_data().values for patch in axes.patches[2:])
    np.testing.assert_allclose(bars, [0, 9, 0, 8, 0, 0, 0, 0, 6, 5])
    np.testing.assert_allclose(pools[4:8], 1.5)
    assert [(mark.get_text(), round(mark.xy[0], 2)) for mark in axes.texts] == [
        ("<5", 0.05),
        ("<5", 0.25),
    ]
