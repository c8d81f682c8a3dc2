"""Commands that look after an embedded store: backup, restore, repair, compact and doctor."""

import sys

import click

from memorygraph.client.client import Client
from memorygraph.errors import DamagedStoreError, MemoryGraphError
from memorygraph.interfaces.cli import agents, history, output
from memorygraph.repository.git import Git, GitError, NoGitError
from memorygraph.text import numbers


@click.command()
@output.json_option
@click.pass_obj
def backup(client: Client, as_json: bool) -> None:
    """Take a snapshot now, and print its path. It is an export, so `import` reads it."""
    saved = client.call("backup")
    output.data(saved) if as_json else output.reply(saved["path"])


@click.command()
@click.option("--at", metavar="TIME", help="Default: the time of the last backup.")
@click.option("--dry-run", is_flag=True, help="Only list what would come back.")
@click.option("--yes", is_flag=True, help="If the store is damaged, repair it without asking.")
@output.json_option
@click.pass_context
def restore(
    context: click.Context, at: str | None, dry_run: bool, yes: bool, as_json: bool
) -> None:
    """Bring back the memories and links that were there at a time and are deleted now.

    What was stored or edited since then stays.
    """
    client: Client = context.obj
    try:
        client.call("health")
    except DamagedStoreError as error:
        if dry_run:
            raise
        output.note(error.message)
        context.invoke(repair, yes=yes)
    found = client.call("restore", {"at": at, "dry_run": dry_run})
    for memory in found["memories"][:20]:
        output.note(f"- {' '.join(memory['title'].split())} ({memory['id']})")
    counted = numbers.records(len(found["memories"]), found["relationships"])
    output.note(f"{'Would bring' if dry_run else 'Brought'} back {counted}, as of {found['at']}.")
    if not found["memories"]:
        output.note("Use --at for another time.")
    if as_json:
        output.data(found)


@click.command()
@click.option("--yes", is_flag=True, help="Do not ask first.")
@click.pass_obj
def repair(client: Client, yes: bool) -> None:
    """Set a damaged store aside, and rebuild it from its safety copy."""
    from memorygraph.importers import files
    from memorygraph.transfer import maintenance

    output.confirm(f"Set {client.settings.location.shown} aside and rebuild it?", yes)
    done = 0
    with output.progress() as progress:

        def advance(records: int) -> None:
            nonlocal done
            progress("Rebuilding", done := done + records, None)

        aside, losses = maintenance.repair(client, advance)
        progress("Rebuilding", done, done)
        count = client.call("get_memory_statistics")["memory_count"]
        files.finish_indexing(client, count, progress)
    for loss in losses:
        output.note(f"Lost: {loss}")
    output.note(f"Rebuilt the store, with {numbers.memories(count)}.")
    if aside:
        output.note(f"The old one is {aside}. Delete it when you are sure.")
    sys.exit(1 if losses else 0)


@click.command()
@click.pass_obj
def compact(client: Client) -> None:
    """Rewrite the store without its dead space. The daemon does so too, when it is worth it."""
    from memorygraph.transfer import maintenance

    before = client.call("health")["database_size_bytes"] / 2**20
    maintenance.compact(client)
    after = client.call("health")["database_size_bytes"] / 2**20
    output.note(f"The store went from {before:.1f} MB to {after:.1f} MB.")


@click.command()
@output.json_option
@click.pass_obj
def doctor(client: Client, as_json: bool) -> None:
    """Check the daemon, the store and its backups, the model, the history and the clients."""
    from memorygraph.agents.setup import verify

    try:
        health = client.call("health")
        findings = [{"part": "daemon", "state": f"process {health['daemon_pid']}", "fix": ""}]
        findings += client.call("check")["findings"]
    except MemoryGraphError as error:
        findings = [{"part": "store", "state": "it does not open", "fix": error.message}]
    home = client.settings.home
    if sys.platform != "win32" and home.exists() and home.stat().st_mode & 0o022:
        findings.append(
            {"part": "home", "state": "others can write to it", "fix": f"chmod 700 {home}"}
        )
    try:
        Git(agents.project_folder()).run("rev-parse", "--git-dir")
        findings += history.findings(client) if findings[0]["part"] == "daemon" else []
    except NoGitError:
        pass
    except GitError as error:
        state = "it cannot read this repository, so branches and renames are not followed"
        findings.append({"part": "git", "state": state, "fix": error.message})
    findings += verify.findings(agents.project_folder())
    if as_json:
        output.data({"findings": findings})
    for found in [] if as_json else findings:
        output.reply(f"{'FAULT' if found['fix'] else 'ok':6}{found['part']}: {found['state']}")
        if found["fix"]:
            output.reply(f"      {found['fix']}")
    sys.exit(any(found["fix"] for found in findings))


COMMANDS = (backup, restore, repair, compact, doctor)
