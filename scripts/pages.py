"""Writes the generated parts of Markdown pages."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

DOCS = Path(__file__).parent.parent / "docs"
BENCHMARKS = DOCS / "internals/benchmarks.md"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(
        "| " + " | ".join(c.replace("|", "\\|") for c in line) + " |" for line in lines
    )


def rewrite(page: str, sections: Mapping[str, str]) -> str:
    """Replace what stands between `<!-- name -->` and `<!-- end -->`."""

    def filled(found: re.Match[str]) -> str:
        name = found[1]
        return f"<!-- {name} -->\n{sections[name]}\n<!-- end -->" if name in sections else found[0]

    return re.sub(r"<!-- ([\w-]+) -->\n.*?<!-- end -->", filled, page, flags=re.DOTALL)


def rows(section: str) -> list[dict[str, str]]:
    """Read one of the benchmarks' tables back, each row by the names of its columns."""
    text = BENCHMARKS.read_text(encoding="utf-8").partition(f"<!-- {section} -->")[2]
    lines = [line for line in text.partition("<!-- end -->")[0].splitlines() if line[:1] == "|"]
    header, _, *body = ([cell.strip() for cell in line[1:-1].split("|")] for line in lines)
    return [dict(zip(header, row, strict=True)) for row in body]


def publish(sections: Mapping[str, str]) -> None:
    """Print sections, and put them in the benchmarks' page."""
    print("\n\n".join(sections.values()))
    page = rewrite(BENCHMARKS.read_text(encoding="utf-8"), sections)
    BENCHMARKS.write_text(page, encoding="utf-8")
