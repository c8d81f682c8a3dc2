"""Chooses what an agent is told unasked about a prompt, a failure or a file."""

import re
from collections.abc import Iterable, Mapping

from memorygraph.models import requests
from memorygraph.models.kinds import REPLACING, SOLVING, TROUBLES, MemoryType
from memorygraph.models.records import Memory
from memorygraph.models.results import Named, Note, Notes
from memorygraph.operations.runtime.context import Caller, Context
from memorygraph.operations.runtime.registry import read
from memorygraph.replies import notes as replies
from memorygraph.rules import commands, recognising, subjects
from memorygraph.search import files, resuming, rules
from memorygraph.search.graph import Neighbourhood
from memorygraph.search.relevance import Relevance
from memorygraph.search.snippets import snippet
from memorygraph.store import search
from memorygraph.store.postings import STOPS_COMMANDS
from memorygraph.store.reader import Reader
from memorygraph.store.search import Filter
from memorygraph.text import gist, questions

TEXT_WIDTH = 500
REASON_WIDTH = 200
FIXES_OF_A_PROBLEM = 2
NOTES_ON_A_FILE = 50
WARNINGS_ON_A_FILE = 2
# A correction is about a rule if it has this share of the terms of its title.
SAME_SUBJECT = 0.6
# What was reverted in such a file is no warning.
_DOCUMENT = re.compile(r"(?:\.md|\.rst|\.adoc|\bLICEN[CS]E)$")


@read(text=replies.listed, uses="meaning")
def notes_on_text(context: Context, request: requests.NotesOnText) -> Notes:
    """Choose what to tell about a prompt, or about the output of a command that failed."""
    reader, caller, among = context.reader, context.caller, _unasked(context.caller)
    if not request.is_error and questions.asks_to_resume(request.text):
        tasks = resuming.open_tasks(reader, caller.project.scope)
        return _notes(reader, reader.memories(tasks).values(), among, request)
    vectors = context.workspace.vectors if caller.embeddings else None
    relevance = Relevance(reader, vectors, request.text, request.is_error)
    names = files.spellings(request.files, caller.project)
    found = relevance.among(among._replace(is_captured=False), names)
    if request.is_error and not found:
        found = relevance.among(among._replace(is_captured=True), names)[:1]
    memories = [relevant.memory for relevant in found]
    if not request.is_error:
        standing = rules.standing(reader, caller.project.scope, request.unmerged)
        memories += [rule for rule in standing if subjects.bears_on(rule, request.text)]
    notes = _notes(reader, memories, among, request, relevance.keywords.weights)
    if request.is_error:
        # The agent has the error in front of it, so its fix is all that it needs.
        solved = {note.solves.id for note in notes.notes if note.solves}
        notes.notes = [note for note in notes.notes if note.memory.id not in solved]
    return notes


@read(text=replies.listed, uses="keywords")
def notes_on_files(context: Context, request: requests.NotesOnFiles) -> Notes:
    """Choose what to tell about files: what was stored on purpose, then reverts and security fixes.

    An edit is told the history of its own lines instead.
    """
    reader, caller, among = context.reader, context.caller, _unasked(context.caller)
    names = files.spellings(request.files, caller.project)
    curated = files.about(reader, names, among._replace(is_captured=False), NOTES_ON_A_FILE)
    of_code = {name: path for name, path in names.items() if not _DOCUMENT.search(path)}
    warnings = [] if request.is_edit else files.warnings(reader, of_code, among)
    # A revert that was itself taken back warns of nothing.
    replaced = Neighbourhood(reader, REPLACING).successors([memory.id for memory in warnings])
    standing = [memory for memory in warnings if memory.id not in replaced]
    return _notes(reader, [*curated, *standing[:WARNINGS_ON_A_FILE]], among, request)


@read(text=replies.listed, uses="keywords")
def rules_on_command(context: Context, request: requests.RulesOnCommand) -> Notes:
    """Find the rules that forbid a command, among those stored or confirmed on purpose."""
    scope = context.caller.project.scope
    found = [
        rule
        for rule in rules.standing(context.reader, scope, request.unmerged, STOPS_COMMANDS)
        if commands.forbidden_in(request.command, recognising.forbidden(rule))
    ]
    if any(rule.scope == "user" for rule in found):
        # A project's own rule is an exception to what the person wants elsewhere.
        standing = filter(recognising.is_vouched_for, rules.standing(context.reader, scope))
        for own in (rule for rule in standing if rule.scope != "user"):
            found = [r for r in found if r.scope != "user" or not subjects.lifts(own, r)]
    return Notes(notes=[Note(memory=r, text=gist.summarise(r, TEXT_WIDTH)) for r in found])


@read(text=replies.listed, uses="keywords")
def rival_rules(context: Context, request: requests.RivalRules) -> Notes:
    """Find the rules that a correction may replace: those against it, then those like it."""
    standing = rules.standing(context.reader, context.caller.project.scope, request.unmerged)
    against = [r for r in standing if subjects.disagreement(request.text, subjects.text_of(r))]
    alike = [r for r in standing if subjects.overlap(r.title, request.text) >= SAME_SUBJECT]
    return Notes(notes=[Note(memory=rule, text="") for rule in against or alike])


def _unasked(caller: Caller) -> Filter:
    """Only this project, the user scope and memories without a project, and never chat turns."""
    types = sorted({*MemoryType} - {MemoryType.CONVERSATION})
    return Filter(memory_types=types, in_scope_of=caller.project.scope)


def _notes(
    reader: Reader,
    found: Iterable[Memory],
    among: Filter,
    request: requests.Unasked,
    weights: Mapping[str, float] | None = None,
) -> Notes:
    """Put what stands today in the place of each memory, and a problem's fixes before it."""
    graph = Neighbourhood(reader, REPLACING | SOLVING, ignored=request.unmerged)

    def standing(ids: list[str]) -> list[Memory]:
        lines = graph.successors(ids)
        latest = [lines[key][-1] if key in lines else key for key in ids]
        passing = {facts.id for facts in search.facts(reader, latest, among)} if ids else set()
        memories = reader.memories(key for key in latest if key in passing).values()
        return [memory for memory in memories if memory.holds(reader.now)]

    def note(memory: Memory, solves: Memory | None = None) -> Note:
        text = snippet(gist.summarise(memory, TEXT_WIDTH), weights or {}, width=TEXT_WIDTH)
        if memory.commit and not weights:
            text = gist.reason(memory, REASON_WIDTH)
        problem = Named(id=solves.id, title=solves.title) if solves else None
        return Note(memory=memory, text=text, solves=problem)

    found = list(found)
    current = standing([memory.id for memory in found])
    # A problem that was retired because it is solved can still come back.
    retired = [memory for memory in found if memory.is_retired(reader.now)]
    notes: dict[str, Note] = {}
    for memory in [*current, *retired]:
        fixes = graph.fixes(memory.id) if memory.type in TROUBLES else []
        for fix in standing(fixes)[:FIXES_OF_A_PROBLEM]:
            notes[fix.id] = note(fix, solves=memory)
        if memory not in retired:
            notes.setdefault(memory.id, note(memory))
    return Notes(notes=list(notes.values()))
