"""What the command does on Ctrl+C and SIGTERM."""

import os
import signal


class Signals:
    """Ctrl+C and SIGTERM end the process at once while it starts, and raise KeyboardInterrupt as it works."""

    def __init__(self) -> None:
        self.exit_code = 0  # of the last signal, as a shell gives it
        self._is_working = False
        for number in (signal.SIGINT, signal.SIGTERM):
            if signal.getsignal(number) is not signal.SIG_IGN:
                signal.signal(number, self._receive)

    def begin_work(self) -> None:
        self._is_working = True

    def ignore(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_IGN)

    def _receive(self, number: int, frame: object) -> None:
        if number == signal.SIGTERM and self.exit_code == 128 + number:
            return  # `timeout` sends it twice, and the second must not cut short the writing of files
        self.exit_code = 128 + number
        if not self._is_working:
            os._exit(self.exit_code)
        raise KeyboardInterrupt
