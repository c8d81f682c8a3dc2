"""The command that walks through twins, rivals, unlinked fixes and stale notes."""

import sys

import click

from memorygraph.client.client import Client
from memorygraph.errors import NotFoundError, RelationshipError, ValidationError
from memorygraph.interfaces import output, reviewing
from memorygraph.interfaces.cli import selecting
from memorygraph.interfaces.cli.selecting import Json
from memorygraph.text import numbers, times

_HEADINGS = {"twin": "Twins", "rival": "Rivals", "fix": "A likely fix", "stale": "May be stale"}
_PAIR = {"m": "merge 2 into 1", "s": "1 supersedes 2", "l": "link", "r": "retire 2", "x": "swap"}
_KEYS = {
    "twin": _PAIR,
    "rival": _PAIR,
    "fix": {"l": "link: 1 solves 2", "r": "retire 2"},
    "stale": {"c": "confirm: still true", "r": "retire"},
}
_ALWAYS = {"d": "dismiss", "n": "next", "q": "quit"}
_LINKS = {"twin": "SIMILAR_TO", "rival": "CONTRADICTS", "fix": "SOLVES"}


@click.command()
@click.option("--project", metavar="NAME", help="Only this project: its name, or its folder.")
@click.option("--limit", type=int, help="At most this many findings. Default: 100.")
@click.option("--dismissed", is_flag=True, help="Include the findings that you have dismissed.")
@output.json_option
@click.pass_obj
def review(
    client: Client, project: str | None, limit: int | None, dismissed: bool, as_json: bool
) -> None:
    """Find twins, rival advice, unlinked fixes and stale notes, and settle each with one key."""
    asked = {
        "projects": project and selecting.project_names(client, project),
        "limit": limit,
        "with_dismissed": dismissed,
        "changed": reviewing.changed_code(client),
    }
    found = client.call("review", asked)
    if as_json:
        output.data(found)
        return
    counted = numbers.counted(found["total"], "finding")
    output.note(f"Reviewed {numbers.memories(found['reviewed'])}: {counted}.")
    if found["without_meaning"]:
        output.note(f"{found['without_meaning']} had no vector, and were compared by words alone.")
    is_asking, settled = sys.stdin.isatty() and sys.stdout.isatty(), set[str]()
    for number, finding in enumerate(found["findings"], 1):
        if settled.isdisjoint(finding["ids"]):
            _show(finding, f"{number}/{len(found['findings'])}")
            if is_asking and not _settle(client, finding, settled):
                break


def _show(finding: Json, place: str) -> None:
    lines = ["", f"**{_HEADINGS[finding['kind']]}** ({place}) {finding['reason']}"]
    short = selecting.short_ids(finding["ids"])
    for number, memory in enumerate(finding["memories"], 1):
        facts = f"{short[memory['id']]}, {memory['type']}, {times.local(memory['valid_from'])}"
        lines.append(f"{number}. **{' '.join(memory['title'].split())}** ({facts})")
        lines.append(f"   {' '.join(memory['text'].split())}")
    output.reply("\n".join(lines))


def _settle(client: Client, finding: Json, settled: set[str]) -> bool:
    """Do what a key says, and tell whether to go on. `settled` gains what is no longer current."""
    keys = _KEYS[finding["kind"]] | _ALWAYS
    while True:
        output.reply("  ".join(f"[{key}] {meaning}" for key, meaning in keys.items()))
        while (key := click.getchar().lower()) not in keys:
            pass
        if key in "nq":
            return key == "n"
        if key == "x":
            finding = finding | {name: finding[name][::-1] for name in ("ids", "memories")}
            _show(finding, "swapped")
            continue
        try:
            client.call(*_action(key, finding))
        except (NotFoundError, RelationshipError, ValidationError) as error:
            output.note(error.message)
            continue
        if key in "msr":
            settled.add(finding["ids"][-1])
        output.reply(f"Done: {keys[key]}.")
        return True


def _action(key: str, finding: Json) -> tuple[str, Json]:
    first, last = finding["ids"][0], finding["ids"][-1]
    if key == "m":
        return "merge_memories", {"memory_id": first, "others": [last]}
    if key == "r":
        return "update_memory", {"memory_id": last, "valid_until": "now"}
    if key == "c":
        return "update_memory", {"memory_id": last, "confirm": True}
    if key == "d":
        return "dismiss_finding", {"ids": finding["ids"]}
    kind = "REPLACES" if key == "s" else _LINKS[finding["kind"]]
    ends = {"from_memory_id": first, "to_memory_id": last}
    return "create_relationship", ends | {"relationship_type": kind}


COMMANDS = (review,)
