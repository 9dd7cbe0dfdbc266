"""The example of docs/architecture.md, typed in as a newcomer would."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd

PAGE = Path(__file__).parents[2] / "docs/architecture.md"


def test_a_new_method_is_one_file_and_one_yaml(tmp_path):
    blocks = dict(re.findall(r"```(python|yaml|sh)\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL))
    for source in blocks["python"], blocks["yaml"]:
        path = tmp_path / source.splitlines()[0].removeprefix("# ")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(source)
    search = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    subprocess.run(
        blocks["sh"], shell=True, check=True, cwd=tmp_path, env=os.environ | {"PATH": search}
    )
    results = pd.read_csv(tmp_path / "results/results.csv")
    assert results.groupby(["model", "model.smoothing"]).size().to_dict() == {
        ("gap_count", 1): 5,
        ("gap_count", 10): 5,
    }
