"""Ctrl-C and SIGTERM as one exception, which libraries cannot lose.

An exception from a signal handler lands anywhere. A destructor discards it, and an extension
module that is being imported turns it into an ImportError. So the signal is remembered, and raised
again until the program unwinds.
"""

import _thread
import os
import signal
import sys
import time

SIGNALS = (signal.SIGINT, signal.SIGTERM)
REPEAT_SECONDS = 0.2
GRACE_SECONDS = 60  # for clean-up, which a hung disk or scheduler could hold up for ever

_received = 0


class Stopped(BaseException):
    """Not an Exception, so that nothing on the way up mistakes it for a failed run."""

    def __init__(self, signal_number: int) -> None:
        self.signal_number = signal_number


def listen() -> None:
    """From now on, either signal raises `Stopped` in the main thread."""
    usual_hook = sys.unraisablehook
    sys.unraisablehook = lambda lost: None if _received else usual_hook(lost)
    for kind in SIGNALS:
        signal.signal(kind, _handle)


def stop_listening() -> None:
    """Ignore further signals, so that the program can say why it ends."""
    for kind in SIGNALS:
        if signal.getsignal(kind) is _handle:
            signal.signal(kind, signal.SIG_IGN)


def raise_if_stopped() -> None:
    """Raises `Stopped` if a signal has come."""
    if _received:
        raise Stopped(_received)


def _handle(signal_number: int, _: object) -> None:
    global _received
    if not _received:
        _received = signal_number
        _thread.start_new_thread(_insist, ())  # `threading` takes locks, which a handler must not
    handling = sys.exception()
    while handling and not isinstance(handling, Stopped):
        handling = handling.__context__
    if not handling:
        raise_if_stopped()


def _insist() -> None:
    for _ in range(round(GRACE_SECONDS / REPEAT_SECONDS)):
        time.sleep(REPEAT_SECONDS)
        _thread.interrupt_main(signal.Signals(_received))
    os._exit(128 + _received)
