"""The `memctl` command."""

import sys


def main() -> None:
    from memctl.cli.main import run_here

    sys.exit(run_here(sys.argv[1:]))


if __name__ == "__main__":
    main()
