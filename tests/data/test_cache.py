import os
import subprocess
import sys

import numpy as np
import pytest

from cgain.data import cache
from cgain.data.cache import cached


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CGAIN_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def computes(*inputs):
    """Ask for an entry, check it, and say whether it had to be computed."""
    calls = []

    def compute():
        calls.append(1)
        return {"numbers": np.arange(500)}

    np.testing.assert_array_equal(cached("test", inputs, compute)["numbers"], np.arange(500))
    return bool(calls)


def test_only_the_same_inputs_are_reused(folder):
    assert computes(np.zeros((2, 3)))
    assert not computes(np.zeros((2, 3)))
    assert computes(np.zeros((3, 2)))
    assert computes(1, 23)
    assert computes(12, 3)
    assert folder.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("place", [0, 20, 40, 100, 2000, -1])
@pytest.mark.parametrize("cut", [True, False])
def test_a_damaged_entry_is_rebuilt(folder, place, cut):
    computes()
    (entry,) = folder.glob("*.cgain-cache")
    content = bytearray(entry.read_bytes())
    content[place] ^= 1
    entry.write_bytes(content[:place] if cut else content)
    assert computes()
    assert not computes()


def test_entries_in_an_existing_folder_are_the_owners_alone(folder):
    folder.mkdir(0o755)
    computes()
    (entry,) = folder.glob("*.cgain-cache")
    assert entry.stat().st_mode & 0o077 == 0


def test_a_folder_that_cannot_be_made_is_done_without(folder):
    folder.write_text("a file in the way")
    assert computes()
    assert computes()


def test_a_full_disk_is_done_without(monkeypatch):
    def refuse(path, **options):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(cache, "replacing", refuse)
    assert computes()


def test_the_least_used_entry_makes_room_and_other_files_stay(folder, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 10_000)  # two entries
    computes("a")
    computes("b")
    (folder / "notes.npz").write_bytes(bytes(20_000))
    for path in folder.iterdir():
        os.utime(path, (0, 0))
    computes("a")
    computes("c")
    assert (computes("a"), computes("c"), computes("b")) == (False, False, True)
    assert (folder / "notes.npz").exists()


PROGRAM = """
import sys, numpy
from cgain.data.cache import cached

def compute():
    print("computing", flush=True)
    sys.stdin.read()
    return {"answer": numpy.array(42)}

print("asking", flush=True)
print(cached("test", (), compute)["answer"])
"""


@pytest.mark.parametrize("killed", [False, True])
def test_a_second_process_waits_for_the_first_unless_it_dies(killed):
    def start(stdin):
        command = [sys.executable, "-c", PROGRAM]
        process = subprocess.Popen(command, stdin=stdin, stdout=subprocess.PIPE, text=True)
        assert process.stdout.readline() == "asking\n"
        return process

    with start(subprocess.PIPE) as first:
        assert first.stdout.readline() == "computing\n"
        with start(subprocess.DEVNULL) as second:
            with pytest.raises(subprocess.TimeoutExpired):
                second.wait(0.5)
            if killed:
                first.kill()
            first.stdin.close()
            assert second.stdout.read().split() == ["computing"] * killed + ["42"]
