"""Makes Ctrl-C, SIGTERM and a closed terminal all stop a run in the same way."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from types import FrameType

_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@contextmanager
def _handled_by(handler: Callable[[int, FrameType | None], object]) -> Iterator[None]:
    is_main = threading.current_thread() is threading.main_thread()
    # A signal that was ignored, as under nohup, stays ignored.
    before = {
        number: signal.signal(number, handler)
        for number in (_SIGNALS if is_main else ())
        if signal.getsignal(number) not in (signal.SIG_IGN, None)
    }
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)


def interruptible() -> AbstractContextManager[None]:
    """Within the block, SIGINT, SIGTERM and SIGHUP each raise KeyboardInterrupt."""
    return _handled_by(signal.default_int_handler)


@contextmanager
def deferred_interrupt() -> Iterator[Callable[[], bool]]:
    """Delays KeyboardInterrupt to the end of the block, and yields a test for whether one came."""
    received: list[int] = []
    with _handled_by(lambda number, _frame: received.append(number)):
        yield lambda: bool(received)
    if received:
        raise KeyboardInterrupt
