"""Make Ctrl+C or SIGTERM a KeyboardInterrupt in the main thread, at whatever moment it comes.

Python acts on a signal between two instructions of the main thread. One that comes just before a system
call, or to another thread, so waits for as long as the call blocks. And an exception that is raised inside
a finalizer is dropped. A thread watches for both, and wakes the main thread with a signal of no other use.
"""

import os
import signal
import socket
import sys
import threading
import time

RETRY = 0.05  # seconds between attempts to wake the main thread


class Signals:
    def __init__(self) -> None:
        self.terminated = False
        self._woken = self._dropped = self._closed = False

    def install(self) -> None:
        if signal.getsignal(signal.SIGTERM) is signal.SIG_DFL:
            signal.signal(signal.SIGTERM, self._terminate)
        if hasattr(signal, "pthread_kill"):
            near, far = (end.detach() for end in socket.socketpair())
            os.set_blocking(near, False)
            signal.set_wakeup_fd(near, warn_on_full_buffer=False)
            signal.signal(signal.SIGURG, self._wake)
            sys.unraisablehook = self._unraisable
            threading.Thread(target=self._watch, args=(far, threading.get_ident()), daemon=True).start()

    def close(self) -> None:
        """The command is over, and its exit code stands."""
        self._closed = True
        signal.signal(signal.SIGTERM, signal.SIG_IGN)

    def _terminate(self, *_: object) -> None:
        """`timeout` sends the signal twice, and the second must not cut short the writing of files."""
        if not (self.terminated or self._closed):
            self.terminated = True
            raise KeyboardInterrupt

    def _watch(self, arrivals: int, main_thread: int) -> None:
        os.read(arrivals, 1)
        while not self._closed:
            if self._dropped or not self._woken:
                signal.pthread_kill(main_thread, signal.SIGURG)
            time.sleep(RETRY)

    def _wake(self, *_: object) -> None:
        self._woken = True
        if self._dropped and not self._closed:
            self._dropped = False
            raise KeyboardInterrupt

    def _unraisable(self, report: "sys.UnraisableHookArgs") -> None:
        if report.exc_type is KeyboardInterrupt:
            self._dropped = True
        else:
            sys.__unraisablehook__(report)
