"""Writes the generated parts of Markdown pages."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

DOCS = Path(__file__).parent.parent / "docs"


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


def publish(name: str, sections: Mapping[str, str]) -> None:
    """Print sections, and put them in a page of the manual."""
    print("\n\n".join(sections.values()))
    page = DOCS / name
    page.write_text(rewrite(page.read_text(encoding="utf-8"), sections), encoding="utf-8")
