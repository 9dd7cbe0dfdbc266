"""Say why each patient has their risk, how far it may move, and which test would tell most."""

import argparse
from typing import TYPE_CHECKING

from cgain.cli.applying import add_applying_options, for_event, open_patients
from cgain.cli.outputs import check_output_file
from cgain.cli.repeatable import add_repeatable
from cgain.cli.without_pandas import without_pandas
from cgain.errors import InputError

if TYPE_CHECKING:
    from cgain.explain.orders import Order
    from cgain.schema import Schema


def configure(parser: argparse.ArgumentParser) -> None:
    add_applying_options(parser, "DIR", "the folder to write")
    parser.add_argument("--id", metavar="COL", help="the identifier's column, if it is in doubt")
    for name, metavar, about in (
        ("--patient", "ID", "add a one-page sheet for this patient"),
        ("--orderable", "COL", "a column that can be ordered alone; by default, any in no panel"),
        ("--panel", "NAME=COL,COL", "columns that one test gives together"),
        ("--cost", "NAME=NUMBER", "of a panel or a column, in any unit; the others cost 1"),
    ):
        add_repeatable(parser, name, metavar, about)
    parser.add_argument(
        "--level", type=float, default=0.9, metavar="P", help="the range's coverage (0.9)"
    )
    parser.add_argument(
        "--positive", metavar="VALUE", help="the outcome value to explain, if not the model's own"
    )
    parser.epilog = "example: cgain explain model.cgain new_patients.csv --patient 1042 --out why"


@without_pandas()
def run(arguments: argparse.Namespace) -> int:
    from cgain.explain import folder, identity, words
    from cgain.explain.explanation import explain_rows
    from cgain.explain.pages.model import KICKER
    from cgain.explain.ranges import check_level, measurable
    from cgain.report.rendering.ownership import check_folder
    from cgain.saved.model_file import load_model
    from cgain.tables.wording import counted, printable

    check_level(arguments.level)
    saved, _ = for_event(arguments, load_model(arguments.model))
    orders = _orders(arguments, saved.schema)
    table, patients = open_patients(arguments, saved)
    identifier, rows = identity.find_patients(saved, table, arguments.id, arguments.patient)
    sheets, out = folder.sheet_names(table, identifier, rows), arguments.out
    check_folder(out, [arguments.model, arguments.file], [*folder.TABLES, *sheets], KICKER)
    check_output_file(out / folder.TABLES[0])

    gaps, cautions = measurable(patients), patients.cautions()
    found = explain_rows(saved, patients.values, gaps, orders, arguments.level)
    page = folder.write_folder(out, found, table, identifier, cautions, sheets)
    by = f'"{identifier.name}"' if identifier else "its row"
    lines = [
        f"Explained the risk that {words.outcome_text(saved)} for {counted(len(table), 'row')}, "
        f"from a baseline of {words.risk_text(found.baseline)}.",
        f"Each patient's answers are in {out / folder.TABLES[0]}, and the model's page is {page}.",
        *(f"Wrote {out / name}, found by {by}." for name in sheets),
    ]
    if not sheets:
        lines.append("For a one-page sheet on a patient, add --patient ID.")
    if not found.unanswered and found.orders_everything:
        lines.append(words.ANY_GAP)
    if found.unanswered:
        lines.append(words.unanswered(found))
    elif 0 < len(arguments.cost) < len(orders):
        lines.append(
            f"Taken to cost 1: {counted(len(orders) - len(arguments.cost), 'other test')}."
        )
    if doubtful := sum(map(bool, cautions)):
        lines.append(f"Read the caution before you rely on {counted(doubtful, 'row')}.")
    print(*map(printable, lines), sep="\n")
    return 0


def _orders(arguments: argparse.Namespace, schema: "Schema") -> list["Order"]:
    from cgain.explain.orders import read_orders
    from cgain.tables.text import fold

    features, costs = {fold(column.name) for column in schema}, {}
    panels: dict[str, list[str]] = {}
    for statement in arguments.panel:
        name, _, members = statement.partition("=")
        if not (name.strip() and members):
            raise InputError(f'--panel takes NAME=COL,COL, such as gas=pH,PaO2, not "{statement}".')
        columns = [members] if fold(members) in features else members.split(",")
        panels.setdefault(name.strip(), []).extend(columns)
    for statement in arguments.cost:
        name, _, cost = statement.rpartition("=")
        try:
            costs[name] = float(cost)
        except ValueError:
            name = ""
        if not name:
            raise InputError(f'--cost takes NAME=NUMBER, such as lactate=12.5, not "{statement}".')
    return read_orders(schema, arguments.orderable or None, panels, costs)
