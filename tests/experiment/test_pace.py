"""The time left, against sweeps whose true length is known."""

import time

import pytest

from cgain.experiment import progress
from cgain.experiment.pace import Pace
from cgain.experiment.reporter import Reporter


def estimates(efforts, spans):
    """Each second's estimate, for jobs that move evenly from a start to an end after loading."""
    pace, found = Pace(efforts), {}
    for now in range(max(end for *_, end in spans.values())):
        shares = {
            key: min(max(now - start, 0) / (end - start), 1)
            for key, (began, start, end) in spans.items()
            if now >= began
        }
        pace.note(shares, now)
        found[now] = pace.seconds_left(now)
    return found


def test_loading_libraries_does_not_count_as_pace():
    found = estimates({"a": 1}, {"a": (0, 30, 130)})
    assert found[29] is None
    assert [found[40], found[100]] == pytest.approx([90, 30])


def test_waiting_jobs_are_shared_among_the_workers():
    spans = {"a": (0, 0, 40), "b": (0, 0, 40), "c": (40, 40, 60), "d": (40, 40, 60)}
    found = estimates({"a": 2, "b": 2, "c": 1, "d": 1}, spans)
    assert [found[10], found[50]] == pytest.approx([50, 10])


def test_a_job_slower_than_its_effort_is_timed_by_itself():
    found = estimates({"a": 1, "b": 1}, {"a": (0, 0, 10), "b": (0, 0, 200)})
    assert [found[5], found[100]] == pytest.approx([195, 100])


def test_a_quick_job_does_not_set_the_pace_of_a_long_one_that_has_yet_to_move():
    found = estimates({"long": 2, "quick": 1}, {"long": (0, 20, 220), "quick": (0, 0, 10)})
    assert found[15] is None
    assert found[30] == pytest.approx(190)


def test_a_log_gets_the_time_left_before_any_job_ends(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(progress, "INTERVAL", 0.01)
    monkeypatch.setattr(Pace, "seconds_left", lambda *_: 3725.0)
    Reporter(tmp_path, "a").report(0.1)
    said, deadline = "", time.monotonic() + 60
    with progress.displayed(tmp_path, {"a": 1, "b": 1}, lambda: None):
        while not said and time.monotonic() < deadline:
            said = capsys.readouterr().err
    assert said == "0/2 jobs, about 1:02:05 left\n"
