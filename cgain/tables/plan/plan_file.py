"""Reading the plan that a user states, in YAML or as a dict."""

from collections.abc import Hashable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import yaml

from cgain.errors import InputError, require_choice
from cgain.tables.plan.entries import Entry, Plan
from cgain.tables.plan.options import FILE_OPTIONS
from cgain.tables.table import cell_text

LISTS, SWITCHES = ("missing", "values"), ("exact", "keep", "score", "by")
KEYS = ("role", "type", "positive", "blank", *LISTS, *SWITCHES)
YAML_TRUTH = {"true": True, "yes": True, "false": False, "no": False}


class _Loader(getattr(yaml, "CBaseLoader", yaml.BaseLoader)):  # type: ignore[misc]
    """Every scalar stays text, and no key silently replaces another."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if (text := str(key.value)) in seen:
                raise yaml.MarkedYAMLError(None, None, f'"{text}" is given twice', key.start_mark)
            seen.add(text)
        return super().construct_mapping(node, deep)


def stated_plan(columns: Any) -> Plan:
    """The plan that `columns` gives: a plan, a dict, a path or None."""
    if columns is None or isinstance(columns, Plan):
        return columns or Plan()
    if isinstance(columns, Mapping):
        return plan_of(columns)
    if isinstance(columns, str | PathLike):
        return load_plan(Path(columns).expanduser())
    raise InputError(f"columns must be a YAML file's path, a dict or a plan, not {columns!r}.")


def load_plan(path: Path) -> Plan:
    """The plan in a YAML file. Raises InputError, with the file's name, for any mistake."""
    if not path.is_file():
        raise InputError(f"{path}: there is no such file. `cgain inspect` writes a column plan.")
    try:
        record = yaml.load(path.read_bytes(), _Loader)
        if not isinstance(record, dict) or not isinstance(record.get("columns"), dict):
            raise InputError("it has no `columns`. Start from what `cgain inspect` writes.")
        for key in record:
            require_choice("A plan's key", key, ("columns", *FILE_OPTIONS))
        file = {key: _text(key, record[key]) for key in FILE_OPTIONS if record.get(key)}
        return Plan(plan_of(record["columns"]).entries, file=file)
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        raise InputError(f"{path}: {line}{error.problem}.") from None
    except yaml.YAMLError:
        raise InputError(f"{path}: it is not a column plan in YAML and UTF-8.") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def plan_of(columns: Mapping[Any, Any]) -> Plan:
    """From each column's name to its keys, as the YAML or a Python dict has them."""
    return Plan(tuple(_entry(str(name), stated or {}) for name, stated in columns.items()))


def _entry(name: str, stated: Any) -> Entry:
    if not isinstance(stated, Mapping):
        raise InputError(f'"{name}" needs keys, such as `role: drop`, not "{stated}".')
    changes: dict[str, Any] = {}
    for key, value in stated.items():
        require_choice(f'A key of "{name}"', key, KEYS)
        what = f'`{key}` of "{name}"'
        if value is None or (isinstance(value, str) and not value):
            continue
        if key in LISTS:
            cells = value if isinstance(value, list | tuple) else [value]
            changes[key] = tuple(_text(what, cell) for cell in cells)
        elif key not in SWITCHES:
            changes[key] = _text(what, value)
        elif (truth := YAML_TRUTH.get(_text(what, value).lower())) is not None:
            changes[key] = truth
        else:
            raise InputError(f'{what} must be true or false, not "{value}".')
    return Entry(name, **changes)


def _text(what: str, value: Any) -> str:
    if isinstance(value, list | tuple | Mapping):
        raise InputError(f"{what} must be one value.")
    return cell_text(value)
