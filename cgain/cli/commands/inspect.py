"""Show how each column of your table would be read, and write that down for you to edit."""

import argparse
from pathlib import Path

from cgain.cli.outputs import check_output_file, input_files
from cgain.cli.table_options import add_cohort_options, data_settings
from cgain.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    add_cohort_options(parser, comparing=True)
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help="the YAML file to write the column plan to"
    )
    parser.epilog = "example: cgain inspect patients.xlsx --target died --out columns.yaml"


def run(arguments: argparse.Namespace) -> int:
    from cgain.atomic import write_atomically
    from cgain.cli.overview import overview
    from cgain.data.sources.table import inspect_file
    from cgain.tables.plan.plan_text import is_unedited, plan_text
    from cgain.tables.plan.questions import OpenQuestions
    from cgain.tables.wording import COMMAND, shell_command

    data, out = data_settings(arguments), arguments.out
    if out:
        check_output_file(out, *input_files(data))
        if out.exists() and out.stat().st_size and not is_unedited(out):
            raise InputError(f"{out}: it holds your own edits or other work. Give another --out.")
    inspection = inspect_file(data, COMMAND, needs_outcome=False)
    if out:
        write_atomically(out, plan_text(inspection.plan, inspection.questions).encode())
    print(overview(inspection.cohort))
    if inspection.questions:
        print("Open questions, which stop `compare` and `fit`:\n")
        print(OpenQuestions(arguments.file, inspection.questions).message(arguments.command))
    else:
        print("There are no open questions.")
    if out:
        edit = "Answer them there" if inspection.questions else "Edit it if need be"
        print(f"\nWrote the plan to {out}. {edit}, and pass it on:")
        then = ["compare", "comparison"] if inspection.cohort.target else ["fit", "model.cgain"]
        words = ["cgain", then[0], arguments.file, "--columns", str(out), "--out", then[1]]
        print(f"  {shell_command(words)}")
    return 0
