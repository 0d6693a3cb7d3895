"""Connects widgets to the session's signals, with the two safeguards that Qt's own have."""

import sys
from collections.abc import Callable
from weakref import WeakMethod

from psygnal import SignalInstance
from shiboken6 import isValid


def is_alive(callback: Callable[..., object]) -> bool:
    """False for a method of a widget that Qt has destroyed."""
    return isValid(getattr(callback, "__self__", callback))


def listen(method: Callable[..., object], *signals: SignalInstance) -> None:
    """Call a method on each signal for as long as its owner lives.

    A listener that raises must not stop the later ones: they would go on showing names after
    blind review began, or an earlier probe's list.
    """
    held = WeakMethod(method)

    def call(*arguments: object) -> None:
        if (live := held()) and is_alive(live):
            try:
                live(*arguments)
            except Exception as error:
                sys.excepthook(type(error), error, error.__traceback__)

    for signal in signals:
        signal.connect(call)
