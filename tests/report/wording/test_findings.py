import pytest

from cgain.report.statistics.measures import measure
from cgain.report.wording.findings import calibration_sentence
from tests.report.statistics.patients import predictions


@pytest.mark.parametrize(
    ("truth", "verdict"),
    [
        ({}, "No marked error"),
        ({"rows": 80}, "too uncertain to judge"),
        ({"shift": 0.6}, "are too low:"),
        ({"slope": 0.5, "shift": -1.5}, "are too high and too extreme:"),
    ],
)
def test_the_verdict_on_calibration_follows_the_simulated_truth(truth, verdict):
    assert verdict in calibration_sentence(measure(predictions(**truth)))
