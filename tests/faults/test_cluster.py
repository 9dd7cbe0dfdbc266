"""submitit without a cluster. scripts/slurm_check.sh does the same on a real Slurm."""

import pandas as pd

ON_SLURM = ["hydra/launcher=submitit_slurm", "model.name=a,b"]


def mock_slurm(lab, **scripts):
    (lab.path / "bin").mkdir()
    usual = {
        "sbatch": 'cp "$1" submitted; echo Submitted batch job 7',
        "srun": "exit 1",
        "sacct": "echo Slurm accounting storage is disabled >&2; exit 1",
        "scancel": 'echo "$@" > cancelled',
    }
    for name, script in (usual | scripts).items():
        (lab.path / "bin" / name).write_text(f"#!/bin/sh\n{script}\n")
        (lab.path / "bin" / name).chmod(0o755)


def test_submitit_fills_the_same_store_with_the_same_results(lab):
    lab.complete("hydra/launcher=submitit_local", "model.name=a,b", workers=None)
    assert "2 of 2 jobs are already done" in lab.complete("model.name=a,b").errors
    lab.complete("model.name=a,b", "out=here")
    pd.testing.assert_frame_equal(lab.results(), lab.results("here"), check_exact=True)


def test_a_lost_job_is_noticed_without_accounting_and_the_others_are_awaited(lab):
    # Job 7_0 never shows. 7_1 stays in the queue until submitit has given up on 7_0.
    mock_slurm(lab, squeue="test -e gates/waiting-queue && touch asked-again || echo 7_1")
    (lab.path / "hasty.py").write_text("""
import submitit
from gated import Light, note
def give_up(job, usual=submitit.Job._get_outcome_and_result):
    try: return usual(job)
    finally: note("waiting", "queue")
submitit.Job._results_timeout_s = 0
submitit.Job._get_outcome_and_result = give_up
""")
    lab.add_model("hasty", "_target_: hasty.Light")
    sweep = lab.start(*ON_SLURM, "model=hasty", workers=None)
    assert sweep.finish() == 1
    assert "run the same command to resume" in sweep.errors
    assert (lab.path / "asked-again").exists()
    assert not (lab.path / "cancelled").exists()


def test_ctrl_c_cancels_the_submitted_jobs(lab):
    mock_slurm(lab, squeue="touch asked; echo 7_0; echo 7_1")
    sweep = lab.start(*ON_SLURM, "hydra.launcher.mem_gb=9", workers=None)
    sweep.wait_for((lab.path / "asked").exists, "a look at the queue")
    sweep.press_ctrl_c()
    assert sweep.finish() == 130
    assert (lab.path / "cancelled").read_text().split() == ["--quiet", "7"]
    flags = {"--array=0-1%2", "--cpus-per-task=1", "--mem=9GB", "--time=120", "--job-name=cgain"}
    assert flags <= set((lab.path / "submitted").read_text().split())
