"""Commands that put the store on HTTP, and that say who may use it there."""

import signal
from contextlib import suppress
from typing import Any

import click

from memorygraph.client.client import Client
from memorygraph.interfaces.cli import output
from memorygraph.text import numbers

PORT = click.IntRange(0, 65535)
PEM = click.Path(exists=True, dir_okay=False)
VISIBILITIES = click.Choice(["private", "project", "team", "public"])


@click.command()
@click.option("--host", default="127.0.0.1", help="Default: 127.0.0.1.")
@click.option("--port", type=PORT, default=8000, help="Default: 8000. 0 takes a free one.")
@click.option("--tls-cert", "ssl_certfile", type=PEM, help="Serve HTTPS with this certificate.")
@click.option("--tls-key", "ssl_keyfile", type=PEM, help="Its private key.")
@click.pass_obj
def serve(client: Client, /, host: str, port: int, **tls: Any) -> None:
    """Serve a team over HTTP: MCP at /mcp, REST at /api/v1, and the explorer at /."""
    from memorygraph.interfaces.http import app

    def announce(url: str) -> None:
        output.note(f"Serving {client.settings.location.shown} at {url}")
        if not client.call("list_keys")["keys"]:
            output.note("No request is answered without a key. Run `memorygraph keys create`.")
        if url.startswith("http:") and host not in ("127.0.0.1", "::1", "localhost"):
            output.note("Keys travel in the clear. Use --tls-cert, or a proxy that adds TLS.")

    # The server raises the signal again once it has stopped, and that is no failure.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    with suppress(KeyboardInterrupt):
        app.serve_team(client.settings, host, port, announce, **tls)


@click.command()
@click.option("--port", type=PORT, default=0, help="Default: the same as last time, if it is free.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option("--attached", is_flag=True, help="End when standard input does. The SDK uses this.")
@click.pass_obj
def ui(client: Client, port: int, no_browser: bool, attached: bool) -> None:
    """Explore the memory in a browser."""
    import threading
    import webbrowser

    from memorygraph.interfaces.http import app

    def announce(url: str) -> None:
        print(url, flush=True)
        if not no_browser:
            output.note("Press Ctrl-C to stop.")
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

    with suppress(KeyboardInterrupt):
        app.serve_locally(client.settings, port, announce, attached=attached)


@click.group()
def keys() -> None:
    """Create, list and revoke the API keys of `serve`."""


@keys.command()
@click.option("--tenant", default="default", help="Default: default.")
@click.option("--user", required=True, help="Who holds it.")
@click.option(
    "--role",
    type=click.Choice(["reader", "writer", "admin"]),
    default="writer",
    help="Default: writer.",
)
@click.option("--team", "--teams", "teams", multiple=True, help="Only these teams. Default: all.")
@click.option("--project", "--projects", "projects", multiple=True, help="Only these projects.")
@click.pass_obj
def create(client: Client, /, **identity: Any) -> None:
    """Print a new key. It is shown this once: only its hash is kept."""
    from memorygraph.interfaces.http import credentials
    from memorygraph.repository import projects

    for name in ("teams", "projects"):
        identity[name] = [part.strip() for given in identity[name] for part in given.split(",")]
    identity["projects"] = [
        projects.identify(p)[0] if p.startswith((".", "/", "~")) else p
        for p in identity["projects"]
    ]
    secret = credentials.new_key()
    made = client.call("create_key", {"identity": identity, "digest": credentials.digest(secret)})
    output.note(f"Created the key {made['keys'][0]['id']}.")
    print(secret)


@keys.command("list")
@output.json_option
@click.pass_obj
def list_(client: Client, as_json: bool) -> None:
    """List the keys, without their secrets."""
    _rows(client.call("list_keys")["keys"], as_json)


@keys.command()
@click.argument("key")
@click.pass_obj
def revoke(client: Client, key: str) -> None:
    """Revoke a KEY at once, by its id or by its secret."""
    from memorygraph.interfaces.http import credentials

    named = credentials.digest(key) if key.startswith(credentials.KEY_PREFIX) else key
    output.note(f"Revoked the key {client.call('revoke_key', {'key': named})['keys'][0]['id']}.")


@click.command()
@click.option("--tenant", help="Only this tenant's.")
@click.option("--user", "actor", help="Only this user's.")
@click.option("--since", metavar="TIME", help="Only from then on.")
@click.option("--limit", type=int, help="The latest so many. Default: 100.")
@output.json_option
@click.pass_obj
def audit(client: Client, /, as_json: bool, **given: Any) -> None:
    """Show who changed what on a shared store, and who was refused."""
    events = client.call("audit", given)["events"]
    _rows([{name: value for name, value in e.items() if name != "id"} for e in events], as_json)


@click.command("migrate-to-multitenant")
@click.option("--tenant-id", default="default", help="Default: default.")
@click.option("--visibility", type=VISIBILITIES, default="team", help="Default: team.")
@click.option("--user", help="Whose the private ones become, if they name no author.")
@click.option("--dry-run", is_flag=True, help="Only count.")
@click.option("--rollback", is_flag=True, help="Take every memory's tenant away again.")
@click.pass_obj
def to_multitenant(
    client: Client, tenant_id: str, visibility: str, user: str | None, dry_run: bool, rollback: bool
) -> None:
    """Give a tenant to the memories that have none. Without one, no tenant sees them."""
    from memorygraph.transfer import maintenance

    if visibility == "private" and not user and not rollback:
        raise click.UsageError("Give --user, or nobody could read the private memories.")
    owner = {} if rollback else {"tenant_id": tenant_id, "visibility": visibility, "user": user}
    count = maintenance.assign_tenant(client, owner, dry_run=dry_run)
    output.note(f"{'Would update' if dry_run else 'Updated'} {numbers.memories(count)}.")


def _rows(records: list[dict[str, Any]], as_json: bool) -> None:
    from memorygraph.interfaces.cli.shell import formats

    if as_json:
        output.data(records)
    elif records:
        formats.show(list(records[0]), [list(record.values()) for record in records], "table")
    else:
        output.note("There are none.")


COMMANDS = (serve, ui, keys, audit, to_multitenant)
