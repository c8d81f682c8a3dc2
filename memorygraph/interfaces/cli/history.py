"""A repository's history: importing it, and asking it why a file is as it is."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from memorygraph.client.client import Client
from memorygraph.interfaces import output

if TYPE_CHECKING:
    from memorygraph.models.sources import HistoryReport


def bring_in(
    client: Client,
    folder: Path,
    *,
    since: str | None = None,
    limit: int | None = None,
    dry_run: bool = False,
    restore_deleted: bool = False,
) -> "HistoryReport":
    """Import commits with a progress bar, and tell what came of it."""
    from memorygraph.admin import files, reports
    from memorygraph.formats.history.importing import LATEST, Options
    from memorygraph.models import fields

    try:
        start = fields.instant(since) if since else None
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="--since") from None
    options = Options(limit or LATEST, start, dry_run, restore_deleted)
    with output.progress() as progress:
        done = files.import_history(client, folder, options, progress)
    output.note(reports.of_history(done))
    return done
