"""Commits with given texts, and what the hooks tell about them."""

import re

from memorygraph.hooks import history
from memorygraph.importers import files
from memorygraph.importers.commits.importing import CommitOptions
from tests.behaviour.test_notes import tell
from tests.repositories import change, write

POOL = """def take_connection(pool):
    waiting_time = pool.timeout_in_seconds
    return pool.wait_for_connection(waiting_time)


def give_back(pool, connection):
    pool.free_connections.append(connection)
"""
BEGIN = "Keep connections in a pool\n\nA new one for each order was too slow."


def commit(repo, message, texts, day="2024-01-01"):
    """Give the commit's hash as the hooks show it."""
    return change(write(repo, texts), message, [], day)[:10]


def amend(repo, message, old, new, day, name="pool.py"):
    return commit(repo, message, {name: (repo / name).read_text().replace(old, new)}, day)


def bring_in(agent, repo, **options):
    return files.import_history(agent, repo, CommitOptions(**options))


def start(agent):
    tell(agent, "SessionStart")
    history.finish(60)


def on_read(agent, name="pool.py", conversation="one"):
    return tell(agent, "PreToolUse", conversation, tool_name="Read", tool_input={"file_path": name})


def on_edit(agent, old, new="changed()", name="pool.py", conversation="one"):
    given = {"file_path": name, "old_string": old, "new_string": new}
    return tell(agent, "PreToolUse", conversation, tool_name="Edit", tool_input=given)


def commits_in(text):
    return re.findall(r"^- .*\(commit (\w+)\)$", text, re.MULTILINE)
