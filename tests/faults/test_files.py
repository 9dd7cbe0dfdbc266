"""A full disk, damaged files, and data that change."""

import resource

import numpy as np
import pandas as pd

from cgain.store.folder import Store


def write_table(path, seed):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.normal(size=(200, 3)).round(3)).add_prefix("x")
    table.assign(y=(rng.random(200) < 0.4).astype(int)).to_csv(path, index=False)
    return ["data=table", f"data.path={path}", "data.target=y"]


def test_a_full_disk_loses_nothing_and_says_what_to_do(lab):
    def with_room_for(size):  # past it, writes fail as they do on a full disk
        return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}

    lab.complete()
    before = lab.results()
    # The first is too little for a job's plan, the second for its result.
    for size in (450, 4000):
        sweep = lab.start("model.name=a,b", "seeds=3", **with_room_for(size))
        assert sweep.finish() == 1
        assert "Free some space" in sweep.errors
        assert "out/runs/" in sweep.errors
        pd.testing.assert_frame_equal(lab.results(), before)
        assert lab.leftovers() == []

    lab.complete("model.name=a,b", "seeds=3")
    assert len(lab.results()) == 6


def test_damaged_files_are_made_again_and_no_others(lab):
    grid = ["model.name=a,b,c,d", "split.min_importance=0.01"]  # the importances are cached
    lab.complete(*grid)
    before = lab.results()
    stored = {
        run.plan.settings["model.name"]: lab.out / f"runs/{run.plan.key}.safetensors"
        for run in Store(lab.out).read().runs
    }
    (cached,) = lab.path.glob("cache/*.cgain-cache")
    intact = cached.read_bytes()
    for path in (stored["a"], cached):
        content = bytearray(path.read_bytes())
        content[len(content) // 2] ^= 1
        path.write_bytes(content)
    stored["b"].write_bytes(b"")
    stored["c"].with_suffix(".json").write_text("{")
    (lab.out / "results.csv").write_bytes(b"\xff")

    assert "2 stored run(s) are damaged" in lab.complete(*grid).errors
    assert lab.starts("abcd") == [2, 2, 1, 1]
    pd.testing.assert_frame_equal(lab.results(), before)
    assert cached.read_bytes() == intact


def test_data_that_change_during_a_sweep_are_never_stored_under_the_old_name(lab):
    grid = [*write_table(lab.path / "t.csv", seed=0), "model.name=a,b"]
    lab.hold("a")
    sweep = lab.start(*grid)
    lab.held("a")
    write_table(lab.path / "t.csv", seed=1)
    lab.release("a")
    assert sweep.finish() == 2
    assert "changed during the sweep" in sweep.errors
    assert lab.finished() == ["a"]

    lab.complete(*grid)
    assert lab.starts("ab") == [2, 1]
    both = lab.results().query("`model.name` == 'a' and seed == 0")
    assert both.data_hash.nunique() == both.auroc.nunique() == 2
