"""The terminal: takes text in, and prints results on stdout and everything else on stderr."""

import json
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import BinaryIO

import click

from memorygraph.errors import ValidationError

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def argument(text: str) -> str:
    """Take the bytes that the locale could not decode as UTF-8."""
    return text.encode(errors="surrogateescape").decode(errors="replace")


def read(stream: BinaryIO, limit: int) -> str:
    """Read text in whichever encoding it was saved."""
    from memorygraph.text.decoding import decode

    if len(raw := stream.read(limit + 1)) > limit:
        raise ValidationError(f"The input has over {limit:,} bytes. Shorten or split it.")
    return decode(raw)


def inert(text: str) -> str:
    """Show control characters as escapes, so that stored text cannot drive the terminal."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def data(value: object) -> None:
    click.echo(json.dumps(value, indent=2))


def reply(text: str) -> None:
    """Print a reply, with its marked lines in bold on a terminal."""
    if not sys.stdout.isatty():
        print(inert(text))
        return
    from rich.console import Console
    from rich.text import Text

    console = Console()
    for line in inert(text).split("\n"):
        found = re.match(r"(\d+\. )?\*\*(.+)\*\*(.*)", line)
        styled = (
            Text.assemble(found[1] or "", (found[2], "bold"), (found[3], "dim"))
            if found
            else Text(line)
        )
        styled.highlight_regex(r"-[A-Z_]+->", "cyan")
        console.print(styled, soft_wrap=True)


def note(text: str) -> None:
    print(inert(text), file=sys.stderr)


def confirm(question: str, yes: bool) -> None:
    """Go on only if the user agrees, or has said so in advance."""
    try:
        if yes or click.confirm(inert(question), err=True):
            return
    except click.Abort:
        note("")
    raise ValidationError("Nothing was changed. Answer y, or pass --yes.")


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print columns. On a terminal, the last is cut so that each row takes one line."""
    from rich.cells import cell_len, set_cell_size

    cells = [[inert(" ".join(str(cell).split())) for cell in row] for row in [headings, *rows]]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    room = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
    for number, row in enumerate(cells):
        line = "  ".join(map(set_cell_size, row, widths)).rstrip()
        if room and cell_len(line) > room:
            line = set_cell_size(line, room - 1) + "…"
        click.secho(line, bold=number == 0)


def facts(rows: Mapping[str, object]) -> None:
    """Print aligned names and values on stderr."""
    width = max(map(len, rows)) + 2
    for name, value in rows.items():
        note(f"{name + ':':{width}}{value}")


@contextmanager
def progress() -> Iterator[Callable[[str, int, int | None], None]]:
    """Show a bar for each phase. Away from a terminal, only their final state is printed."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress, TaskID

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    tasks: dict[str, TaskID] = {}
    with Progress(*columns, console=Console(stderr=True), redirect_stdout=False) as bars:

        def update(phase: str, done: int, total: int | None) -> None:
            if phase not in tasks:
                tasks[phase] = bars.add_task(phase, total=total)
            bars.update(tasks[phase], completed=done, total=total, visible=total != 0)

        yield update
