"""Records one event of a conversation that is going on, and stores what comes of it."""

from datetime import timedelta

from memorygraph.agents.events import Event
from memorygraph.hooks.capture import cleaning, handoff, ledger, state
from memorygraph.hooks.capture.recorder import Findings, Recorder
from memorygraph.hooks.capture.state import Progress
from memorygraph.importers.commits import importing
from memorygraph.models import Memory
from memorygraph.models.capture import FindHandoffs, KeepHandoff
from memorygraph.operations.capture import keep_fix, keep_handoff, keep_rule, list_handoffs
from memorygraph.operations.runtime.calls import call
from memorygraph.operations.runtime.window import Window
from memorygraph.repository.diff import WorkingTree
from memorygraph.repository.git import Git

MAX_COMMITS = 100
GIT_SECONDS = 10


def record(window: Window, event: Event, said: str, opened_with: Memory | None) -> None:
    """`said` is what the hook answered, and `opened_with` the first handoff in that answer.

    Only one event may be recorded at a time.
    """
    home, project = window.settings.home, window.project.name
    tree = WorkingTree(Git(window.project.root, GIT_SECONDS))
    file = state.file_of(home, event.conversation, tree.root)
    noted = state.read(file) or Progress(first_commit=tree.commit, imported_commit=tree.commit)
    before = noted.model_copy(deep=True)
    try:
        if opened_with:
            noted.inherited_id = opened_with.id
            noted.inherited_request = handoff.request_in(opened_with)
        recorder = Recorder(project, tree, noted, lambda: ledger.read(home, project))
        recorder.record(event)
        noted.was_asked_for_lesson |= event.kind == "stop" and bool(said)
        _store(window, recorder.findings, noted, tree.branch)
        if event.kind in ("command", "stop", "compact", "end"):
            _bring_in_commits(window, tree, noted)
    finally:
        noted.hear(cleaning.runs_of(said))
        if noted != before or not file.exists():
            state.save(file, noted)


def _store(window: Window, findings: Findings, noted: Progress, branch: str) -> None:
    for rule in findings.rules:
        call(window, keep_rule, rule)
    for fix in findings.fixes:
        call(window, keep_fix, fix)
    ledger.add(window.settings.home, window.project.name, findings.seen)
    if new := findings.handoff:
        earlier = call(window, list_handoffs, FindHandoffs(branch=branch)).memories
        replaced = [old.id for old in earlier if handoff.replaces(new, old, noted)]
        call(window, keep_handoff, KeepHandoff(memory=new, replaces=replaced))


def _bring_in_commits(window: Window, tree: WorkingTree, noted: Progress) -> None:
    if tree.commit != noted.imported_commit:
        # Git counts in whole seconds.
        since = noted.began - timedelta(seconds=1)
        # A memory that was deleted does not come back.
        options = importing.CommitOptions(MAX_COMMITS, since, is_requested=False, is_whole=False)
        importing.bring_in(window, tree.root, options)
        noted.imported_commit = tree.commit
