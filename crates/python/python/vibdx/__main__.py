"""The `vibdx` command line, as the wheel installs it."""

import signal
import sys

from . import _native


def main() -> None:
    # Python would note Ctrl-C and wait for the command to end.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.command(["vibdx", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
