"""Where the `spindrift` command starts."""

import sys


def main() -> None:
    try:
        from game.commands import cli, signals  # takes long enough for a Ctrl+C to land in it

        signals.exit_when_stuck()
        cli.main()
    except KeyboardInterrupt:
        sys.exit(130)  # as a shell reports that signal


if __name__ == "__main__":
    main()
