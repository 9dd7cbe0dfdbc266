"""The `cgain` program: which command runs, and what its exit status is."""

import argparse
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from pkgutil import iter_modules
from typing import NoReturn

from cgain.cli import commands
from cgain.errors import (
    InputError,
    TrainingError,
    file_trouble,
    is_out_of_memory,
    no_such,
)
from cgain.experiment import stopping
from cgain.experiment.processes import collect_seldom, use_one_thread
from cgain.tables.plan.questions import OpenQuestions

COMMANDS = [module.name for module in iter_modules(commands.__path__)]


def main() -> NoReturn:
    """Run the command on the command line, and exit with its status."""
    for stream in (sys.stdout, sys.stderr):  # a redirected one may lack a column name's letters
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    collect_seldom()
    stopping.listen()
    sys.exit(exit_status(sys.argv[1:]))


def exit_status(words: Sequence[str]) -> int:
    """Run a command, and turn each error that a user should read into a message and a status."""
    try:
        try:
            return _dispatch(list(words))
        finally:
            stopping.stop_listening()
            stopping.raise_if_stopped()  # it outranks whatever error it caused
    except OpenQuestions as error:
        return _stop(2, error.message(["cgain", *words]))
    except InputError as error:
        return _stop(2, str(error))
    except TrainingError as error:
        return _stop(1, str(error))
    except BrokenPipeError:  # as in `cgain ... | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError, FileExistsError) as error:
        return _stop(2, f"{error.filename}: {error.strerror}.")
    except OSError as error:
        return _stop(1, f"{file_trouble(error)} Nothing finished is lost: run the command again.")
    except (MemoryError, RuntimeError) as error:
        if not is_out_of_memory(error):
            raise
        return _stop(
            1, "Out of memory. Nothing finished is lost. Try fewer rows, seeds or workers."
        )
    except stopping.Stopped as stop:
        what = "Interrupted" if stop.signal_number == signal.SIGINT else "Terminated"
        advice = "Nothing finished is lost; a sweep resumes if run again."
        return _stop(128 + stop.signal_number, f"{what}. {advice}")


def _dispatch(words: list[str]) -> int:
    use_one_thread()  # before even the arguments' help can load NumPy
    typed = argparse.Namespace(command=["cgain", *words])
    if words and words[0] in COMMANDS:
        command = import_module(f"cgain.cli.commands.{words[0]}")
        parser = argparse.ArgumentParser(f"cgain {words.pop(0)}", description=command.__doc__)
    else:
        if words and "=" not in words[0] and not words[0].startswith("-"):
            raise no_such("command", words[0], COMMANDS)
        command = import_module("cgain.cli.sweep")
        parser = _top_parser(words, f"{command.__doc__}", command.SETTINGS)
    command.configure(parser)
    return command.run(parser.parse_intermixed_args(words, typed))


def _top_parser(words: list[str], description: str, settings: str) -> argparse.ArgumentParser:
    """The commands' help and the version take time to load, so only `words` that ask get them."""
    listed = "".join(
        f"  {name:<12} {import_module(f'cgain.cli.commands.{name}').__doc__}\n"
        for name in COMMANDS
        if {"-h", "--help"} & set(words)
    )
    parser = argparse.ArgumentParser(
        "cgain",
        description=f"Risk models for clinical tables with gaps.\n{description}",
        epilog=f"commands (cgain COMMAND --help says more):\n{listed}\n{settings}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    if "--version" in words:
        from importlib.metadata import version

        parser.add_argument("--version", action="version", version=f"cgain {version('cgain')}")
    return parser


def _stop(status: int, message: str) -> int:
    print(message, file=sys.stderr)
    return status
