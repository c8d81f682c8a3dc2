"""The `memorygraph` command."""

from memorygraph.fronts.cli import main

if __name__ == "__main__":
    main()
