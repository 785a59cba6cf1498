"""The entry point. It imports nothing of ours until Ctrl-C can give no traceback."""

import os
import signal


def main() -> None:
    signal.signal(signal.SIGINT, lambda *_: os._exit(130))
    from cardcassonne.console.process import run_and_exit

    run_and_exit(_command)


def _command() -> None:
    from cardcassonne.console.commands import app

    app(prog_name="cardcassonne")
