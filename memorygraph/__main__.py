"""The `memorygraph` command."""

import sys


def main() -> None:
    # A hook must be quick and must never fail, so it does not go through the usual parser.
    if sys.argv[1:2] == ["hook"] and sys.argv[2:] != ["--help"]:
        from memorygraph.interfaces.hook import main as run
    else:
        from memorygraph.interfaces.cli import main as run
    run()


if __name__ == "__main__":
    main()
