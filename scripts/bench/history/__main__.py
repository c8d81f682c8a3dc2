"""Measures imported history on real clones, and rewrites a table of the benchmarks."""

import argparse
from pathlib import Path

from scripts import pages
from scripts.bench.history import cost, edits, growth, issues


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.bench.history", description=__doc__)
    parser.add_argument("part", choices=("edits", "issues", "cost", "growth"))
    parser.add_argument("clones", type=Path, nargs="+")
    parser.add_argument("--issues", type=Path, help="a folder with NAME.jsonl for each clone")
    options = parser.parse_args()
    clones = [clone.resolve() for clone in options.clones]
    if options.part == "growth":
        table = growth.table(clones[0])
    elif options.part != "issues":
        measure = edits.column if options.part == "edits" else cost.column
        columns = [measure(clone) for clone in clones]
        rows = [[name, *(column[name] for column in columns)] for name in columns[0]]
        table = pages.table(["", *(clone.name for clone in clones)], rows)
    elif options.issues:
        table = issues.table(options.issues, clones)
    else:
        parser.error("the part `issues` needs --issues")
    pages.publish({f"history-{options.part}": table})


if __name__ == "__main__":
    main()
