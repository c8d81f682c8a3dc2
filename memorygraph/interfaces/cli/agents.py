"""Commands that bring the memory to the agents: setup, hook and briefing."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from memorygraph.agents import DEFAULT_CLIENT, clients
from memorygraph.client.client import Client, own_folder
from memorygraph.disk import make_private_dir
from memorygraph.errors import ConfigurationError
from memorygraph.interfaces.cli import capture, history, output, past, selecting
from memorygraph.repository import projects

if TYPE_CHECKING:
    from memorygraph.agents.base import AgentClient
    from memorygraph.agents.setup.plan import SetupPlan

WEB = "claude-code-web"
TIMINGS = ("immediate", "on-commit", "session-end", "none")


@click.command(epilog=f"CLIENT is {', '.join(clients.NAMES)}, or {WEB}.")
@click.argument(
    "name", metavar="[CLIENT]", type=click.Choice([*clients.NAMES, WEB]), required=False
)
@click.option(
    "--scope", type=click.Choice(["user", "project"]), default="user", help="Default: user."
)
@click.option(
    "--hooks/--no-hooks", default=None, help="Show memories unasked. Default: ask, or yes."
)
@click.option(
    "--allow/--no-allow",
    default=True,
    help="Let agents call the tools without asking, but for delete_memory and query_graph. "
    "Default: yes.",
)
@click.option(
    "--protocol",
    "--timing",
    "timing",
    type=click.Choice(TIMINGS),
    help="When agents are told to store. Default: ask, or immediate.",
)
@capture.option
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
    allow: bool,
    timing: str | None,
    captures: bool | None,
    source: str | None,
    dry_run: bool,
    yes: bool,
    remove: bool,
) -> None:
    """Register the server with a CLIENT, or with every one that is installed, and try it."""
    from memorygraph.agents.base import Tools
    from memorygraph.agents.setup import web
    from memorygraph.agents.setup.plan import SetupPlan
    from memorygraph.interfaces.mcp.tools import CYPHER

    asked_first = [name for name, tool in CYPHER.items() if tool.needs_consent]
    tools = Tools([name for name in CYPHER if name not in asked_first], asked_first)
    project, home = projects.working_in(own_folder()), client.settings.home
    plan, chosen = SetupPlan(project_folder(), scope, tools), _chosen(name, remove)
    if name == WEB:
        if remove:
            web.remove(plan.changes, plan.project)
        elif source:
            options = ["--protocol", timing or "none"]
            options += ["--capture"] if captures else []
            options += [] if allow else ["--no-allow"]
            web.add(plan.changes, plan.project, source, options)
        else:
            raise click.UsageError("Give --source: the git URL or path to install from.")
    elif name and not plan.places(chosen[0]):
        raise click.UsageError(f"{name} has no settings for a project. Use --scope user.")
    elif remove:
        plan.remove(chosen)
        if not name:
            capture.choose(plan, home, False, chosen, None)
    elif scope == "project" and not project:
        raise click.UsageError("This folder is no project. Run this in one, or use --scope user.")
    else:
        if sys.stdin.isatty() and not (yes or dry_run):
            hooks, timing = _ask(plan, chosen, hooks, timing)
            if hooks and captures is None:
                captures = capture.ask(home)
        capture.choose(plan, home, captures, chosen, timing)
        for each in chosen:
            plan.add(each, with_hooks=hooks is not False, allows=allow, timing=timing)
    if not (shown := plan.changes.shown()):
        output.note("\n".join(["Nothing to change.", *(plan.steps if remove else [])]))
        return
    output.reply(shown)
    if dry_run:
        return
    output.confirm("Make these changes?", yes)
    make_private_dir(home)
    for copy in plan.changes.make(home / "backups/setup"):
        output.note(f"The file as it was: {copy}")
    if plan.steps:
        output.note("\n  ".join(["Left for you:", *plan.steps]))
    if not remove:
        _verify(plan, chosen)
    output.note("Done. Restart the client, so that it reads its settings.")
    if not remove and name != WEB:
        may_ask = sys.stdin.isatty() and not yes
        history.offer_import(client, may_ask=may_ask)
        past.offer(client, may_ask=may_ask)


def project_folder() -> Path:
    return projects.working_in(own_folder()).root.resolve()


def _chosen(name: str | None, is_removal: bool) -> list["AgentClient"]:
    if name:
        return [] if name == WEB else [clients.named(name)]
    found = [each for each in clients.every() if is_removal or each.is_installed()]
    return found or [clients.named(DEFAULT_CLIENT)]


def _ask(
    plan: "SetupPlan", chosen: list["AgentClient"], hooks: bool | None, timing: str | None
) -> tuple[bool | None, str | None]:
    """Ask what the flags have left open, if it matters to one of the clients."""
    places = [found for found in map(plan.places, chosen) if found]
    if hooks is None and any(found.hooks for found in places):
        hooks = click.confirm("Show memories unasked, by hooks?", True, err=True)
    if not timing and any(found.instructions for found in places):
        question = "When should agents store what they learn?"
        timing = click.prompt(question, TIMINGS[0], type=click.Choice(TIMINGS), err=True)
    return hooks, timing


def _verify(plan: "SetupPlan", chosen: list["AgentClient"]) -> None:
    """Start each entry that was written."""
    from memorygraph.agents.setup.verify import Verifier

    verifier, failures = Verifier(Path.cwd()), []
    for each in chosen:
        if entry := plan.entry(each):
            try:
                output.note(f"{each.name}: {verifier.verify(entry)}.")
            except ConfigurationError as error:
                failures.append(f"{each.name}: {error.message}")
    if failures:
        lead = "The files were written, but the server does not work yet."
        advice = "When that is mended, `memorygraph doctor` checks again."
        raise ConfigurationError("\n".join([lead, *failures, advice]))


@click.command()
@click.option(
    "--client",
    type=click.Choice(clients.NAMES),
    metavar="CLIENT",
    help="Whose event it is. Default: claude-code.",
)
@click.option(
    "--scope",
    type=click.Choice(["user", "project"]),
    help="Where the hook is registered. An event that both scopes bring is answered once.",
)
@click.option(
    "--entry",
    type=click.Choice(clients.NAMES),
    metavar="CLIENT",
    help="Use the settings of this client's server entry, in that scope.",
)
def hook(client: str | None, scope: str | None, entry: str | None) -> None:
    """Answer a client's event on standard input. It always exits with 0."""
    from memorygraph.interfaces import hook as front

    front.main()


@click.command()
@click.option("--project", metavar="PATH", help="Default: the current project. * is all.")
@output.json_option
@click.pass_obj
def briefing(client: Client, project: str | None, as_json: bool) -> None:
    """Print what a conversation begins with: rules, decisions, open work and what changed."""
    size = client.settings.hooks.briefing_size
    if as_json:
        output.data(client.call("briefing", {"project": project}))
    elif text := client.text("briefing", {"project": project, "size": size}):
        output.reply(text)
    elif size is not None:
        output.note(
            f"Nothing is told within {size} bytes, which MEMORYGRAPH_BRIEFING_BYTES allows."
        )
    else:
        output.note(
            "There is nothing to tell here. A briefing leaves out commits and captured fixes; "
            "`memorygraph list` shows every memory."
        )
        selecting.note_rename(client)


COMMANDS = (setup, hook, briefing)
