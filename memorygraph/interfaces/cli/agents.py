"""Commands that bring the memory to the agents: setup, hook and briefing."""

import sys
from functools import partial
from pathlib import Path

import click

from memorygraph.client.client import Client
from memorygraph.interfaces import output

CLIENTS = ("claude-code", "claude-desktop", "cursor", "vscode", "codex", "gemini", "windsurf")
WEB = "claude-code-web"
TIMINGS = ("immediate", "on-commit", "session-end", "none")


@click.command()
@click.argument("name", metavar="[CLIENT]", type=click.Choice([*CLIENTS, WEB]), required=False)
@click.option(
    "--scope", type=click.Choice(["user", "project"]), default="user", help="Default: user."
)
@click.option("--hooks/--no-hooks", default=None, help="Claude Code's hooks. Default: ask, or yes.")
@click.option(
    "--protocol",
    "--timing",
    "timing",
    type=click.Choice(TIMINGS),
    help="When agents are told to store. Default: ask, or immediate.",
)
@click.option("--source", help=f"For {WEB}: the git URL or path that pip installs from.")
@click.option("--dry-run", is_flag=True, help="Only show the change.")
@click.option("--yes", is_flag=True, help="Do not ask.")
@click.option("--remove", is_flag=True, help="Take out what setup added.")
@click.pass_obj
def setup(
    client: Client,
    name: str | None,
    scope: str,
    hooks: bool | None,
    timing: str | None,
    source: str | None,
    dry_run: bool,
    yes: bool,
    remove: bool,
) -> None:
    """Register the server with a CLIENT, or with every one that is installed.

    CLIENT is claude-code, claude-desktop, cursor, vscode, codex, gemini, windsurf, or
    claude-code-web.
    """
    from memorygraph.admin.setup import clients, edits
    from memorygraph.admin.setup.changes import Changes

    changes, project = Changes(), Path([".", *client.caller["project"]][-1])
    command = None if remove else _command()
    asks = sys.stdin.isatty() and not (yes or dry_run or remove)
    names = [name] if name else list(filter(clients.is_installed, CLIENTS)) or [CLIENTS[0]]
    if name == WEB:
        if not source and not remove:
            raise click.UsageError(
                "Give --source: the git URL or path to install MemoryGraph from."
            )
        changes.edit(
            project / edits.WEB_SCRIPT, lambda _: edits.web_script(None if remove else source)
        )
        changes.edit(
            project / ".claude/settings.json", partial(edits.web_hook, is_wanted=not remove)
        )
        names = []
    for places in (clients.places(each, project if scope == "project" else None) for each in names):
        if not places.servers:
            if name:
                raise click.UsageError(f"{name} has no settings for a project. Use --scope user.")
        elif places.servers.suffix == ".toml":
            changes.edit(places.servers, partial(edits.toml_server, command=command))
        else:
            changes.edit(
                places.servers, partial(edits.json_server, key=places.key, command=command)
            )
        if places.hooks and hooks is None:
            hooks = not asks or click.confirm("Show memories unasked, by hooks?", True, err=True)
        if places.hooks and hooks:
            changes.edit(places.hooks, partial(edits.hooks, command=command))
        if places.instructions and asks and not timing:
            question = f"When should {places.instructions.name} tell agents to store?"
            timing = click.prompt(question, TIMINGS[0], type=click.Choice(TIMINGS), err=True)
        if places.instructions and timing != "none":
            changes.edit(places.instructions, partial(edits.protocol, timing=timing, remove=remove))
    if not (shown := changes.shown()):
        output.note("Nothing to change.")
        return
    output.reply(shown)
    if not dry_run:
        output.confirm("Make these changes?", yes)
        for copy in changes.make(client.settings.home / "backups/setup"):
            output.note(f"The file as it was: {copy}")
        output.note("Done. Restart the client, so that it reads its settings.")


def _command() -> list[str]:
    """How to start this very installation, whatever the client's PATH is."""
    import shutil
    import sysconfig

    script = shutil.which("memorygraph", path=sysconfig.get_path("scripts"))
    return [script] if script else [sys.executable, "-m", "memorygraph"]


@click.command()
def hook() -> None:
    """Answer a Claude Code event on standard input. It always exits with 0."""
    from memorygraph.interfaces import hook as front

    front.main()


@click.command()
@click.option("--project", metavar="PATH", help="Default: the current project. * is all.")
@output.json_option
@click.pass_obj
def briefing(client: Client, project: str | None, as_json: bool) -> None:
    """Print what a conversation begins with: decisions, open problems and what changed."""
    if as_json:
        output.data(client.call("briefing", {"project": project}))
    elif text := client.text("briefing", {"project": project}):
        output.reply(text)
    else:
        output.note("This project has no memories yet.")


COMMANDS = (setup, hook, briefing)
