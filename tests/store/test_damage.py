import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cgain.errors import InputError
from cgain.sealed import DamagedError
from cgain.store import run_file
from cgain.store.folder import Store
from cgain.store.run_file import decode, encode

FIXTURE = Path(__file__).with_name("format1")
STORED = FIXTURE / "runs/8428c3338e31401a9f60.safetensors"
CONTENT = STORED.read_bytes()
HEADER = 8 + int.from_bytes(CONTENT[:8], "little")


@settings(max_examples=400)
@given(st.integers(0, HEADER) | st.integers(0, len(CONTENT) - 1), st.integers(0, 7))
def test_a_flipped_bit_is_noticed_or_harmless(place, bit):
    content = bytearray(CONTENT)
    content[place] ^= 1 << bit
    try:
        run = decode(bytes(content), "run")
    except DamagedError:
        return
    assert encode(run) == encode(decode(CONTENT, "run"))


@given(st.integers(0, len(CONTENT) - 1))
def test_a_cut_file_is_noticed(length):
    with pytest.raises(DamagedError):
        decode(CONTENT[:length], "run")


@pytest.mark.parametrize(
    ("old", "new"), [('"model":', '"modle":'), ('"rate": 0.2', '"rate": "x"'), ('"plan"', "")]
)
def test_a_damaged_plan_beside_a_damaged_run_is_listed_as_damaged(tmp_path, old, new):
    store = Store(shutil.copytree(FIXTURE, tmp_path / "out"))
    (store.runs / STORED.name).write_bytes(b"")
    plan = (store.runs / STORED.name).with_suffix(".json")
    plan.write_text(plan.read_text().replace(old, new))
    state = store.unfinished(STORED.stem)
    assert (state.state, state.plan.settings["model"]) == ("damaged", "?")
    assert len(store.read().runs) == 2


def test_a_run_under_another_runs_name_is_not_taken_for_it(tmp_path):
    store = Store(shutil.copytree(FIXTURE, tmp_path / "out"))
    other = store.read().runs[-1].plan.key
    shutil.copy(STORED, store.runs / f"{other}.safetensors")
    assert store.is_damaged(other)


def test_a_newer_format_is_refused_rather_than_trained_over(monkeypatch):
    run = decode(CONTENT, "run")
    with monkeypatch.context() as patch:
        patch.setattr(run_file, "FORMAT", run_file.FORMAT + 1)
        newer = encode(run)
    with pytest.raises(InputError, match="newer cgain"):
        decode(newer, "run")
