"""The path of every hook: read the event, decide, ask the store, and answer."""

import json
import os
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import Any

from memorygraph import __version__
from memorygraph.agents import DEFAULT_CLIENT, clients
from memorygraph.agents.events import Event, clean, text_in
from memorygraph.agents.setup import outdated
from memorygraph.disk import make_private_dir
from memorygraph.hooks import guard, history, imported_files, notes, opening, told, tool_calls
from memorygraph.hooks.capture import background, prompts
from memorygraph.models.projects import AboutProject
from memorygraph.models.requests import Nothing
from memorygraph.models.sources import ListSources
from memorygraph.operations.projects import list_projects, project_status
from memorygraph.operations.runtime.calls import call
from memorygraph.operations.runtime.window import Window
from memorygraph.operations.sources import list_sources
from memorygraph.replies import wording
from memorygraph.repository import recognising
from memorygraph.settings import HookSettings
from memorygraph.text.decoding import decode
from memorygraph.text.digests import digest

# Codex cuts what has over 10,000 bytes, and Claude Code what has as many characters.
MAX_BYTES = 9800
# Hooks that a client runs for one event all begin within this time.
ECHO_SECONDS = 10
# The latest events by their hash, each with the flags of the hook that brought it, and when.
_latest: dict[int, tuple[str, float]] = {}
_latest_lock = threading.Lock()


def answer(window: Window, arguments: Mapping[str, Any], chosen: HookSettings) -> bytes:
    """Give what the hook prints. Its `event`, `folder` and `flags` come as bytes in hexadecimal."""
    try:
        said = json.loads(decode(bytes.fromhex(arguments["event"])))
    except (ValueError, RecursionError):
        return b""
    flags = os.fsdecode(bytes.fromhex(arguments.get("flags", "")))
    event = read(said, flags, os.fsdecode(bytes.fromhex(arguments["folder"])))
    if not event or not chosen.are_on or _is_echo(event, flags):
        return b""
    window = window.in_conversation(event.conversation, event.folder)
    text = handle(window, event, chosen)
    if not text or event.kind in ("compact", "end") or event.is_extra_turn:
        return b""
    told.record(window.settings.home, window.project.name, event, text)
    client = clients.named(event.client)
    reply = client.deny(text) if event.kind == "intent" else client.reply(said, event, text)
    return json.dumps(reply).encode() + b"\n"


def read(said: object, flags: str, folder: str) -> Event | None:
    """Make the neutral event. `folder` serves when the client names none."""
    name = dict(pairwise(flags.split())).get("--client", DEFAULT_CLIENT)
    if not isinstance(said, dict) or name not in clients.NAMES:
        return None
    client = clients.named(name)
    if name == DEFAULT_CLIENT:
        client = next((other for other in clients.every() if other.has_sent(said)), client)
    conversation = said.get("conversation_id") or said.get("session_id") or said.get("sessionId")
    base = Event(
        "start",
        client.hook_name,
        folder=text_in(said, "cwd") or clean(folder),
        conversation=clean(str(conversation or "")),
        agent=text_in(said, "agent_id", "agentId", "subagent_id"),
    )
    return client.read(said, base)


def handle(window: Window, event: Event, chosen: HookSettings) -> str:
    """Give the text for the agent. What takes time goes on in the background."""
    if event.kind == "call":
        tool_calls.announce(event)
        return ""
    if event.kind == "intent" and chosen.rules != "stop":
        return ""
    if call(window, project_status, AboutProject()).off:
        background.forget(window, event)
        return ""
    if event.kind == "intent":
        return guard.denial(window, event)
    handoffs = prompts.handoffs(window, event) if chosen.briefing_size != 0 else []
    parts = [notes.for_event(window, event)]
    if event.kind == "start":
        parts.append(opening.text(window, event, handoffs, chosen.briefing_size))
        if chosen.briefing_size != 0:
            parts += [_rename_hint(window), _setup_hint(window, event)]
        imported_files.refresh_later(window)
        history.catch_up_later(window)
    elif event.kind == "prompt":
        parts.append(guard.request_for_a_rule(window, event))
    elif event.kind == "stop":
        parts.append(prompts.request_for_a_lesson(window, event))
    elif event.command and chosen.rules != "off":
        parts.append(guard.reminder(window, event))
    if event.kind in ("start", "prompt") and not event.agent:
        parts.append(imported_files.take_warnings(window))
    text = "\n".join(wording.within("\n".join(filter(None, parts)).split("\n"), MAX_BYTES))
    background.record(window, event, text, next(iter(handoffs), None))
    return text


def _rename_hint(window: Window) -> str:
    """A line for the briefing of a project whose memories may be under another name."""
    own = ListSources(projects=window.project.scope, everything=True, limit=1)
    if not window.project or call(window, list_sources, own).ids:
        return ""
    known = call(window, list_projects, Nothing()).projects
    hint = recognising.rename_hint(window.project, known)
    return hint and f"MemoryGraph, for the user: {wording.line(hint, 600)}"


def _setup_hint(window: Window, event: Event) -> str:
    """A line for the first conversation that begins with the hooks of an earlier release."""
    client = clients.named(event.client)
    for scope, file in outdated.hook_files(client, window.project.root if window.project else None):
        marker = window.settings.home / "notices" / digest([str(file), __version__])
        # It exists already, or the disk is full and the line would never end.
        with suppress(OSError):
            make_private_dir(marker.parent)
            marker.touch(exist_ok=False)
            return (
                f"MemoryGraph, for the user: {outdated.CONSEQUENCE} Run "
                f"`memorygraph setup {client.name} --scope {scope}`, and restart the client."
            )
    return ""


def _is_echo(event: Event, flags: str) -> bool:
    """Tell whether another of our hooks, such as the user's beside a project's, just brought it."""
    key, now = hash(replace(event, client="")), time.monotonic()
    with _latest_lock:
        for old in [old for old, (_, then) in _latest.items() if now - then > ECHO_SECONDS]:
            del _latest[old]
        first_flags, _ = _latest.setdefault(key, (flags, now))
    return first_flags != flags
