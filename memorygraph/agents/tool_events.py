"""Makes the event for an agent's use of a tool: a file that it touched, or a command that ran."""

import os
import re
from dataclasses import replace
from pathlib import Path

from memorygraph.agents.events import Event, Json, text_in
from memorygraph.history.edits import Edit
from memorygraph.rules import shell

MAX_FILES = 20
MAX_EDITS = 100
# An error is looked for in this much of the output's end.
TAIL_CHARACTERS = 8000

_VIEWERS = {"cat", "head", "tail", "sed", "nl", "less", "bat", "type", "get-content"}
# These print other people's text, so an error in their output is not their own.
_QUOTERS = _VIEWERS | {"grep", "rg", "ag", "awk", "echo", "printf", "diff", "jq", "find", "ls"}
_QUOTERS |= {"cd", "pwd", "sort", "uniq", "wc", "cut", "tee", "true", "memorygraph"}
_QUOTERS |= {"git log", "git show", "git diff", "git grep", "git blame", "git status"}
_FAILURE = re.compile(
    r"""^Traceback\ \(most\ recent\ call\ last\)
    | ^(?:E\ +|Uncaught\ |Caused\ by:\ )?[\w.]*(?:Error|Exception)(?:\ \[\w+\])?:\ \S
    | ^Exception\ in\ thread\ | ^thread\ .{1,80}\ panicked\ at
    | ^(?:error|fatal|panic|ERROR|FATAL)(?:\[\w+\])?:\ \S
    | ^\S{1,300}:\ (?:fatal\ )?error(?:\ \w+)?:\ \S
    | ^\S{1,300}\ -\ error\ TS\d+: | ^\S{1,300}\.go:\d+:\d+:\ \S
    | ^(?:---\ )?FAIL(?:ED)?\b | \b[1-9]\d*\ (?:failed|failing)\b | \bBUILD\ FAIL(?:ED|URE)\b
    | ^npm\ (?:ERR!|error)\  | ^make(?:\[\d+\])?:\ \*\*\*
    | :\ (?:command\ not\ found|not\ found|No\ such\ file\ or\ directory|Permission\ denied)\r?$
    | \bSegmentation\ fault\b | \bis\ not\ recognized\ as\ (?:the\ name|an\ internal)
    """,
    re.MULTILINE | re.VERBOSE,
)
COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_PATCHED = re.compile(r"^\*\*\* (\w+ File|Move to): (.+?)\s*$", re.MULTILINE)
_HUNK = re.compile(r"^@@(.*)$", re.MULTILINE)


def touched(base: Event, *paths: str, is_edit: bool) -> Event | None:
    """Files were read or edited. The event has their absolute paths."""
    files = [_absolute(base, path) for path in paths if path]
    if not files:
        return None
    return replace(base, kind="file", files=tuple(files[:MAX_FILES]), is_edit=is_edit)


def edited(base: Event, path: str, given: Json, *, is_made: bool = True) -> Event | None:
    """An edit tool was `given` one replacement, a list of them, or a file's whole text."""
    listed = given.get("edits") or given.get("replacements")
    parts = listed if isinstance(listed, list) else [given]
    edits = [
        Edit(
            text_in(part, "filePath") or path,
            text_in(part, "old_string", "oldString", "old_str"),
            text_in(part, "new_string", "newString", "new_str", "content", "contents", "file_text"),
            any(part.get(name) for name in ("replace_all", "replaceAll", "allow_multiple")),
        )
        for part in parts
        if isinstance(part, dict)
    ]
    return _with_edits(base, [path, *(edit.path for edit in edits)], edits, is_made)


def patched(base: Event, patch: str, *, is_made: bool = True) -> Event | None:
    """A patch in the format of the `apply_patch` tool."""
    _, *parts = _PATCHED.split(patch.replace("\r\n", "\n"))
    paths: list[str] = []
    edits = []
    for verb, path, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        # The changes to a file that is moved come after its new name.
        edits += _hunks(paths[-1] if verb == "Move to" and paths else path, body)
        paths.append(path)
    return _with_edits(base, paths, edits, is_made)


def _hunks(path: str, body: str) -> list[Edit]:
    _, *parts = _HUNK.split(f"@@\n{body}")
    edits = []
    for anchor, hunk in zip(parts[::2], parts[1::2], strict=True):
        lines = [line for line in hunk.strip("\n").split("\n") if not line.startswith("***")]
        old = "\n".join(line[1:] for line in lines if not line.startswith("+"))
        new = "\n".join(line[1:] for line in lines if not line.startswith("-"))
        if old:
            edits.append(Edit(path, old, new, anchor=anchor.strip()))
    return edits


def _with_edits(base: Event, paths: list[str], edits: list[Edit], is_made: bool) -> Event | None:
    edits = [
        edit._replace(
            path=_absolute(base, edit.path),
            old=edit.old.replace("\r\n", "\n"),
            new=edit.new.replace("\r\n", "\n"),
            is_made=is_made,
        )
        for edit in edits
        if edit.path
    ]
    base = replace(base, edits=tuple(edits[:MAX_EDITS]))
    return touched(base, *dict.fromkeys(paths), is_edit=True)


def _absolute(base: Event, path: str) -> str:
    return os.path.normpath(Path(base.folder, path))


def intended(base: Event, command: str) -> Event | None:
    """A command is about to run."""
    return replace(base, kind="intent", command=command) if command else None


def ran(base: Event, command: str, output: str, exit_code: int | None) -> Event | None:
    """A command has ended. One that only showed files counts as a read of them."""
    steps = shell.steps(command)
    is_quoting = only_quotes(command)
    if not exit_code and is_quoting and (files := _viewed(steps, base.folder)):
        return touched(replace(base, command=command), *files, is_edit=False)
    # A shell reports its last step alone, so a pipe or a list can hide a failure.
    may_be_hidden = exit_code is None or len(steps) > 1
    has_failed = bool(exit_code) or (may_be_hidden and not is_quoting and _shows_failure(output))
    return replace(base, kind="command", command=command, text=output, has_failed=has_failed)


def only_quotes(command: str) -> bool:
    """Tell whether a command does no more than look at files or print text."""
    steps = shell.steps(command)
    return bool(steps) and all(map(quotes, steps))


def _shows_failure(output: str) -> bool:
    return bool(_FAILURE.search(COLOUR.sub("", output[-TAIL_CHARACTERS:])))


def quotes(step: shell.Step) -> bool:
    return step.program.lower() in _QUOTERS or " ".join(step.words[:2]) in _QUOTERS


def _viewed(steps: list[shell.Step], folder: str) -> list[str]:
    files = []
    for step in steps:
        if step.program == "cd" and step.arguments:
            folder = str(Path(folder, step.arguments[0]))
        is_writing = step.writes_to_a_file or any(w.startswith("-i") for w in step.arguments)
        if step.program.lower() in _VIEWERS and not is_writing:
            files += [str(Path(folder, word)) for word in step.arguments]
    return list(filter(os.path.isfile, dict.fromkeys(files)))
