"""Works out the branch, the commit and the code that a memory records when it is written."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from memorygraph.models.records import Memory, MemoryContext
from memorygraph.models.requests import GetMemory, StoreMemory
from memorygraph.operations.reads import get_memory
from memorygraph.operations.runtime.calls import StoreClient, call
from memorygraph.operations.runtime.context import Checkout
from memorygraph.repository import checkouts, staleness
from memorygraph.repository.branches import DETACHED
from memorygraph.repository.git import REQUEST_SECONDS, Git
from memorygraph.repository.projects import Project, is_absolute
from memorygraph.secrets.redaction import without_private


def state(
    store: StoreClient,
    project: Project,
    folder: Path,
    arguments: Mapping[str, Any],
    *,
    is_named: bool,
) -> tuple[Checkout, Mapping[str, Any]]:
    """Give the state for a store or an update, and the arguments to send with it.

    Files that lie in another worktree have that worktree's state, and a memory of another project
    has that project's, unless the `project` `is_named` by the arguments.
    """
    given = {name: arguments.get(name) for name in ("title", "content", "context")}
    old, kept = None, MemoryContext()
    if "memory_id" in arguments:
        wanted = GetMemory(memory_id=arguments["memory_id"], include_relationships=False)
        old = call(store, get_memory, wanted)
        if not is_named and old.memory.project and old.memory.project not in project.scope:
            project = _project_here(store, old.memory)
            folder = project.root
        if old.memory.context and old.memory.project in project.scope:
            kept = old.memory.context
        given["title"] = given["title"] or old.memory.own_title
    if not project.root.is_absolute():
        return Checkout(), arguments
    new = StoreMemory.parse(given | {"content": given["content"] or (old and old.memory.content)})
    context = new.context or MemoryContext()
    has_files = "files_involved" in context.model_fields_set
    files = context.files_involved if has_files else kept.files_involved

    worktrees = (checkouts.other_worktree(project.root, folder / name) for name in files)
    root = next(filter(None, worktrees), project.root)
    if has_files and (names := _lasting_names(root, folder, files)) != files:
        context.files_involved = names
        arguments = {**arguments, "context": context.model_dump(mode="json", exclude_unset=True)}
    branch, commit = Git(root, REQUEST_SECONDS).head
    files = [name for name in files if without_private(name) == name]
    found = Checkout(
        git_branch=branch or (DETACHED if commit else None),
        git_commit=commit or None,
        file_digests=staleness.digests(root, folder, files, f"{new.title}\n{new.content}"),
    )
    if old and not given["content"] and not old.unmerged:
        # A memory that stands does not become this branch's by being confirmed here.
        found.git_branch, found.git_commit = kept.git_branch, kept.git_commit
    return found, arguments


def _project_here(store: StoreClient, memory: Memory) -> Project:
    """A memory's project, if its folder on this machine still holds it."""
    path = memory.context and memory.context.project_path
    project = store.project_of(path) if path and is_absolute(path) else Project()
    return project if memory.project in project.scope and project.root.is_dir() else Project()


def _lasting_names(root: Path, folder: Path, files: list[str]) -> list[str]:
    """Name files from the root, if their names hold only in a subfolder or in a worktree."""
    is_in_worktree = checkouts.is_checkout(root) and root != checkouts.main_root(root)
    names = []
    for name in files:
        if is_in_worktree or (folder != root and not is_absolute(name)):
            name = staleness.within(root, folder, name) or name
        names.append(name)
    return names
