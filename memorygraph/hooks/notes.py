"""Decides what an event is told: often nothing, and never the same text twice."""

import os
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

from memorygraph.agents.events import Event
from memorygraph.history.edits import Edit
from memorygraph.hooks import conversation, history
from memorygraph.hooks.conversation import ALLOWANCE_PER_READ, MOST_ALLOWANCE, Conversation
from memorygraph.hooks.imported_files import is_already_loaded
from memorygraph.models.projects import AboutProject
from memorygraph.models.requests import NotesOnFiles, NotesOnText
from memorygraph.models.results import Note, Notes
from memorygraph.operations.notes import notes_on_files, notes_on_text
from memorygraph.operations.projects import project_status
from memorygraph.operations.runtime.calls import call
from memorygraph.operations.runtime.window import Window
from memorygraph.replies import notes, wording
from memorygraph.repository import checkouts
from memorygraph.repository.projects import Project

SHOWN = 3
# Of a longer prompt or output, the first third of this and the last two thirds are read.
MAX_CHARACTERS = 18_000
EXPLAINED_FILES = 4
# With the start of the hook, that is under half a second.
EDIT_SECONDS = 0.39

_workers = ThreadPoolExecutor(2 * (EXPLAINED_FILES + 1), "edits")


def for_event(window: Window, event: Event) -> str:
    files = [str(Path(event.folder, name))[:4000] for name in event.files]
    late: list[str] = []
    with conversation.opened(window.settings.home, event) as so_far:
        if event.kind == "compact" or event.is_after_compaction:
            so_far.told.clear()
        if event.kind in ("prompt", "file", "command"):
            late, so_far.late = so_far.late, []
        so_far.touch(files)
    text = ""
    if event.kind == "prompt" or event.has_failed:
        asked = NotesOnText(
            text=_shortened(event.text), files=so_far.files, is_error=event.has_failed
        )
        subject = "on such an error" if event.has_failed else "that match this prompt"
        text = _news(window, event, subject, call(window, notes_on_text, asked))
    elif files and event.is_edit:
        text = _on_edit(window.unhurried(), event, files)
    elif files:
        text = _on_files(window, event, files)
    return "\n".join(filter(None, [text, *late]))


def _on_edit(window: Window, event: Event, files: list[str]) -> str:
    """An edit does not wait long. What is ready only afterwards is told with the next event."""
    by_file: dict[str, list[Edit]] = {}
    for edit in event.edits:
        by_file.setdefault(edit.path, []).append(edit)

    def tell_later(text: str) -> None:
        if text:
            with conversation.opened(window.settings.home, event) as so_far:
                so_far.late.append(text)

    jobs = [_workers.submit(_on_files, window, event, files)]
    for name, edits in list(by_file.items())[:EXPLAINED_FILES]:
        jobs.append(
            _workers.submit(history.reasons_for, window, event, Path(name), edits, tell_later)
        )
    done, waiting = wait(jobs, EDIT_SECONDS)
    for job in waiting:
        job.add_done_callback(lambda late: tell_later(late.result()))
    return "\n".join(filter(None, (job.result() for job in jobs if job in done)))


def _on_files(window: Window, event: Event, files: list[str]) -> str:
    asked: dict[Project, tuple[Window, list[str]]] = {}
    for name in files:
        for there in _windows_for(window, Path(name)):
            asked.setdefault(there.project, (there, []))[1].append(name)
    found = Notes(notes=[])
    for project, (there, names) in asked.items():
        if project == window.project or not call(there, project_status, AboutProject()).off:
            found.add(call(there, notes_on_files, NotesOnFiles(files=names, is_edit=event.is_edit)))
    listed = wording.line(", ".join(Path(name).name for name in files), 100)
    return _news(window, event, f"on {listed}", found)


def _windows_for(window: Window, file: Path) -> list[Window]:
    """A file belongs to its own checkout, and then to those that hold it, as with a submodule.

    The conversation's project may know of it too. Each repository is asked once, from the nearest.
    """
    parents = checkouts.lineage(file.parent)
    roots = [str(folder) for folder in parents if checkouts.is_checkout(folder)]
    nearest = next(filter(os.path.isdir, map(str, parents)), window.folder)
    windows: dict[str, Window] = {}
    for there in [*map(window.at, [nearest, *roots[1:]] if roots else []), window]:
        windows.setdefault(there.project.whole.name, there)
    return list(windows.values())


def _news(window: Window, event: Event, subject: str, found: Notes) -> str:
    client, project = event.client, window.project
    unloaded = [note for note in found.notes if not is_already_loaded(client, project, note.memory)]
    with conversation.opened(window.settings.home, event) as so_far:
        new = [note for note in unloaded if not so_far.knows(note.memory)]
        new.sort(key=lambda note: note.memory.id in found.unmerged)
        new = new[:SHOWN]
        if event.kind == "file" and not event.is_edit:
            new = _affordable(so_far, found, new, subject)
        so_far.hear([note.memory for note in new])
    return notes.listed(found.model_copy(update={"notes": new}), subject)


def _affordable(so_far: Conversation, found: Notes, new: list[Note], subject: str) -> list[Note]:
    """Drop the commits that a read cannot pay for. What was stored on purpose is always told."""
    so_far.allowance = min(MOST_ALLOWANCE, so_far.allowance + ALLOWANCE_PER_READ)
    commits = [note for note in new if note.memory.commit and not note.memory.pinned]
    while commits:
        cost = len(notes.listed(found.model_copy(update={"notes": commits}), subject))
        if cost <= so_far.allowance:
            so_far.allowance -= cost
            break
        new.remove(commits.pop())
    return new


def _shortened(text: str) -> str:
    if len(text) <= MAX_CHARACTERS:
        return text
    return f"{text[: MAX_CHARACTERS // 3]}\n{text[-2 * MAX_CHARACTERS // 3 :]}"
