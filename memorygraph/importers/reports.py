"""Tells a person what an import or an export did."""

from pathlib import Path

from memorygraph.models.sources import (
    ConversationsReport,
    ExportReport,
    HistoryReport,
    ImportReport,
    Line,
)
from memorygraph.text import numbers
from memorygraph.text.cutting import one_line

LINES_SHOWN = 200
NOTES_SHOWN = 50
COMMITS_SHOWN = 10
TITLE_WIDTH = 70


def of_import(report: ImportReport) -> str:
    lines = _table(report.read)
    lines += report.skipped[:NOTES_SHOWN]
    if len(report.skipped) > NOTES_SHOWN:
        lines.append(f"There are {len(report.skipped) - NOTES_SHOWN:,} more notes; see --json.")
    for reason, files in report.passed_over.items():
        lines.append(f"Passed over {numbers.files(files)}: {reason}.")
    if deleted := sum(line.outcome == "deleted" for line in report.read):
        lines.append(_deleted(deleted))
    lines += [f"Conflict: {conflict}" for conflict in report.conflicts]
    if report.without_project:
        lines.append(
            f"In no project, and so told in every one: {numbers.memories(report.without_project)}. "
            "`memorygraph edit ID --project .` moves one here."
        )
    return "\n".join([*lines, *_totals(report)])


def of_history(report: HistoryReport) -> str:
    if not report.commits:
        return "There are no commits to read."
    lines = _table(report.read[-COMMITS_SHOWN:])
    if len(report.read) > COMMITS_SHOWN:
        lines.append(f"These are the latest of {len(report.read):,}; --json lists them all.")
    lines.append(f"Read {numbers.counted(report.commits, 'commit')}.")
    if report.is_shallow:
        lines.append("This clone is shallow. `git fetch --unshallow` gets the older commits.")
    if report.left_out:
        kinds = ", ".join(f"{kind} ({count})" for kind, count in report.left_out.items())
        lines.append(f"Left out: {kinds}.")
    if report.deleted:
        lines.append(_deleted(report.deleted))
    return "\n".join([*lines, *_totals(report)])


def of_conversations(report: ConversationsReport) -> str:
    lines = [*_table(report.read), *report.skipped[:NOTES_SHOWN]]
    if not report.conversations:
        clients = "Claude Code, Codex or Gemini CLI"
        return "\n".join([*lines, f"Found no conversation of this project in {clients}."])
    lines.append(f"Read {numbers.counted(report.conversations, 'conversation')}.")
    if report.unknown_rows:
        lines.append(f"Passed over {numbers.counted(report.unknown_rows, 'row')} of unknown kinds.")
    if report.seen_before:
        lines.append(
            f"Left out {numbers.memories(report.seen_before)} that came in before. "
            "--restore-deleted brings back any that you have removed since."
        )
    lines.append(f"Memories: {report.added_memories} added.")
    if any(line.kind == "rule" for line in report.read):
        lines.append("A rule stops commands once you have confirmed it: memorygraph review")
    return "\n".join(lines)


def of_sharing(report: ExportReport, folder: Path) -> str:
    lines = [f"Exported {numbers.records(report.memories, report.relationships)} to {folder}."]
    if report.written:
        lines.append(f"Wrote {numbers.files(report.written)}.")
    if report.removed:
        lines.append(f"Removed {numbers.files(report.removed)}.")
    if not report.written and not report.removed:
        lines.append("No file was changed.")
    if report.not_imported:
        lines.append(
            f"Did not touch {numbers.files(report.not_imported)}: changed or removed since "
            "the last import, not pulled yet, or on another branch. Pull, and run "
            f"`memorygraph import {folder}` to take changes in."
        )
    for reason, count in report.left_out.items():
        lines.append(f"Left out {numbers.memories(count)}: {reason}.")
    return "\n".join(lines)


def _deleted(count: int) -> str:
    return (
        f"Left out {numbers.memories(count)} that you have deleted or made personal. "
        "--restore-deleted brings such memories back."
    )


def _totals(report: ImportReport) -> list[str]:
    retired = f", {report.retired_memories} retired" if report.retired_memories else ""
    return [
        f"Memories: {report.added_memories} added, {report.updated_memories} updated, "
        f"{report.unchanged_memories} already here{retired}.",
        f"Relationships: {report.added_relationships} added, {report.updated_relationships} "
        f"updated, {report.unchanged_relationships} already here.",
    ]


def _table(read: list[Line]) -> list[str]:
    """Of too many lines, those that tell of a change are shown."""
    shown = read
    if len(read) > LINES_SHOWN:
        shown = sorted(read, key=lambda line: line.outcome == "unchanged")[:LINES_SHOWN]
    kind_width = max((len(line.kind) for line in shown), default=0)
    state_width = max((len(line.state) for line in shown), default=0)
    lines = []
    for line in shown:
        title = one_line(line.title.removesuffix(f" ({line.state})"), TITLE_WIDTH)
        lines.append(
            f"{line.outcome:9}  {line.kind:{kind_width}}  {line.state:{state_width}}  "
            f"{line.date}  {title}  ({' '.join(line.file.split())})"
        )
    if len(read) > len(shown):
        lines.append(f"There are {len(read) - len(shown):,} more; --json lists them all.")
    return lines
