"""What was purged is in no file of the home folder, and does not come back."""

import json
import random
import tarfile
from contextlib import suppress
from pathlib import Path

import pytest

from memorygraph.errors import MemoryGraphError
from memorygraph.importers import files
from memorygraph.importers.commits import importing as history
from memorygraph.models.records import Change
from memorygraph.transfer import maintenance
from tests.behaviour.test_capture import Talk, choose
from tests.history import support
from tests.repositories import change, commit, git, repository, standing, titled, write
from tests.support import FIXTURES

WORD = "zqxwalrus"
PASSWORD = "Tr0ub4dor9x"


def holding(home, word=WORD):
    """The files below the home's own folder that have a word in their name or their bytes."""
    files = filter(Path.is_file, home.data.rglob("*"))
    wanted = word.lower().encode()
    return [f.name for f in files if wanted in (f.name.encode() + f.read_bytes()).lower()]


@pytest.fixture
def agent(home, agents):
    commit(repository(home.project, {"db.py": "TIMEOUT = 0\n"}))
    return agents(home.settings())


def purge(agent, home, key, word=WORD):
    agent.rested()
    assert holding(home, word)
    maintenance.purge(agent, key)
    assert holding(home, word) == []


def share(agent, home):
    return files.share(agent, home.project / "memory", str(home.project))


def test_the_answer_of_an_undo_is_purged(agent, home):
    key = agent.store(f"The {WORD} is hidden")
    agent.tool("delete_memory", memory_id=key)
    agent.data("undo")
    agent.data("backup")
    purge(agent, home, key)


def test_the_name_of_a_shared_file_is_purged_and_the_file_brings_nothing_back(agent, home):
    key = agent.store(f"The {WORD} is hidden")
    share(agent, home)
    commit(home.project)
    purge(agent, home, key)
    files.import_file(agent, home.project / "memory")
    assert (agent.count(), holding(home)) == (0, [])
    assert len(share(agent, home).removed) == 1
    assert holding(home) == []


def test_the_name_of_an_imported_note_is_purged(agent, home):
    for name in (f"{WORD}.md", "other.md"):
        files.import_file(agent, write(home.project, {name: f"About {name}"}) / name)
    purge(agent, home, titled(agent, WORD)["id"])
    Talk(agent, home.project, "one").start()
    assert (list(standing(agent)), holding(home)) == (["other"], [])


def test_a_purged_text_stays_away_when_its_file_is_renamed_or_retagged(agent, home):
    commit(write(home.project, {"AGENTS.md": f"# Rule\n\nThe {WORD} is hidden."}))
    agent.store(f"The {WORD} is shared", title="Shared", tags="old")
    share(agent, home)
    commit(home.project)
    files.import_file(agent, home.project)
    for title in ("Rule", "Shared"):
        maintenance.purge(agent, titled(agent, title)["id"])
    git(home.project, "mv", "AGENTS.md", "CLAUDE.md")
    (file,) = home.project.glob("memory/*.md")
    file.write_text(file.read_text().replace("- old", "- new"))
    commit(home.project)
    files.import_file(agent, home.project)
    assert holding(home) == []


def test_a_purged_keeper_takes_its_merged_twin_along(agent, home):
    keeper, twin = agent.store("Kept text"), agent.store(f"The {WORD} is hidden")
    agent.data("merge_memories", memory_id=keeper, others=[twin])
    purge(agent, home, keeper)


def test_a_purged_twin_leaves_the_history_of_its_keeper(agent, home):
    keeper, other = agent.store("Kept text", tags="kept"), agent.store("Other text")
    twin = agent.store(f"The {WORD} is hidden", tags=WORD)
    agent.link(twin, "CAUSES", other, context=f"Because of the {WORD}")
    agent.data("merge_memories", memory_id=keeper, others=[twin])
    purge(agent, home, twin[:8])
    assert standing(agent) == {"Kept text": "Kept text", "Other text": "Other text"}
    assert (agent.memory(keeper)["tags"], agent.related(keeper)) == (["kept"], [other])


def test_a_handoff_is_purged_from_the_notes_of_its_conversation(agent, home):
    choose(home, capture=True)
    talk = Talk(agent, home.project, "one")
    talk.ask(f"Rename the {WORD} module")
    for attempt in range(2):
        talk.edit("db.py", f"RETRIES = {attempt}\n")
        talk.stop(f"Step {attempt} is done.")
    (handoff,) = agent.everything()["memories"]
    purge(agent, home, handoff["id"])
    talk.edit("db.py", "RETRIES = 9\n")
    talk.stop("The last step is done.")
    assert holding(home) == []


def test_the_short_id_of_a_memory_that_was_deleted_earlier_serves(home):
    key = home.window().store(f"The {WORD} is hidden")
    home.run("delete", key)
    assert key in home.run("delete", key[:8], "--purge").stdout
    assert holding(home) == []


def test_a_renamed_project_gets_back_nothing_that_was_deleted_or_purged(agent, home):
    sections = {"Kept": "Stays here.", "Deleted": "Goes away.", "Purged": f"The {WORD} hides."}
    write(home.project, {"AGENTS.md": "".join(f"# {k}\n\n{v}\n\n" for k, v in sections.items())})
    change(home.project, f"Fix the {WORD} crash\n\nIt crashed because the pool was empty.")

    def bring(window):
        files.import_file(window, home.project)
        files.import_history(window, home.project, history.CommitOptions())

    bring(agent)
    agent.tool("delete_memory", memory_id=titled(agent, "Deleted")["id"])
    for memory in agent.everything()["memories"]:
        if WORD in json.dumps(memory):
            maintenance.purge(agent, memory["id"])
    git(home.project, "remote", "add", "origin", "https://example.invalid/team/shop")
    moved = {"new": "example.invalid/team/shop", "new_path": str(home.project)}
    agent.data("rename_project", old=str(home.project), **moved)
    bring(agent.beside(home.project))
    assert (list(standing(agent)), holding(home)) == (["Kept"], [])


def test_the_ledger_of_release_1_1_is_purged_too(home, agents):
    with tarfile.open(FIXTURES / "format-1.1.tar.xz") as archive:
        archive.extractall(home.path, filter="data")
    agent = agents(home.settings())
    ledger = {"paths": {"memory": "x"}, "digests": {f"memory/the-{WORD}-1234.md\nkey": "digest"}}
    name = 'kept:own:[]:ledger:"shop"'
    key = agent.store(f"The {WORD} is hidden")
    agent.kept.commit(lambda _: (Change(settings={name: json.dumps(ledger)}), "{}"))
    purge(agent, home, key)
    upgraded = agent.data("read_ledger", projects=["shop"])["ledger"]
    assert upgraded["paths"] == ["memory"]
    assert [last["digest"] for last in upgraded["items"].values()] == ["digest"]


def test_a_review_finds_stored_secrets_and_redacts_them_everywhere(home):
    window = home.window(MEMORY_REDACT="off")
    now = window.store(f"Connect with mysql -p{PASSWORD} on staging")
    earlier = window.store(f"Set DB_PASSWORD={PASSWORD} first", title="Staging")
    window.tool("update_memory", memory_id=earlier, content="Ask for the password")
    window.store("The password must be hashed")
    home.run("export", "--format", "markdown", "--project", ".", "--output", "memory")
    assert (
        PASSWORD.lower()
        not in repr([(f, f.read_text()) for f in home.project.glob("*/*.md")]).lower()
    )

    found = home.run("review", "--json").stdout
    secrets = [f["ids"] for f in json.loads(found)["findings"] if f["kind"] == "secret"]
    assert (sorted(secrets), PASSWORD in found) == (sorted([[now], [earlier]]), False)
    assert "Redacted 2 memories" in home.run("review", "--redact").stderr
    assert window.memory(now)["content"] == "Connect with mysql -p[REDACTED] on staging"
    assert window.memory(earlier)["content"] == "Ask for the password"
    assert holding(home, PASSWORD) == []
    assert window.recall("connect mysql staging")[0] == now


class Steps:
    """Things that happen to one marked memory and to those around it."""

    def __init__(self, agent, home, chance):
        self.agent, self.home, self.chance = agent, home, chance
        self.marked = agent.store(f"The {WORD} is hidden", tags=WORD)
        self.others = [agent.store(f"Plain note {number}") for number in range(3)]
        # A merge may give its text to another memory's history.
        self.edits = 0

    def other(self):
        return self.chance.choice(self.others)

    def edit(self):
        if self.agent.memory(self.marked)["id"] == self.marked:
            field, self.edits = self.chance.choice(["title", "content", "summary"]), self.edits + 1
            text = {field: f"Edit {self.edits} of the {WORD}"}
            self.agent.tool("update_memory", memory_id=self.marked, **text)

    def edit_another(self):
        self.agent.tool("update_memory", memory_id=self.other(), importance=self.chance.random())

    def link(self):
        if self.agent.memory(self.marked)["id"] == self.marked:
            self.agent.link(self.marked, "RELATED_TO", self.other(), context=f"For the {WORD}")

    def supersede(self):
        self.others.append(self.agent.store(f"Note {len(self.others)}", supersedes=self.marked))

    def merge_in(self):
        self.agent.data("merge_memories", memory_id=self.marked, others=[self.other()])

    def merge_away(self):
        self.agent.data("merge_memories", memory_id=self.other(), others=[self.marked])

    def delete(self):
        self.agent.tool("delete_memory", memory_id=self.chance.choice([self.marked, self.other()]))

    def undo(self):
        self.agent.begin_conversation()
        recent = self.agent.data("list_changes", limit=3)["changes"]
        self.agent.data("undo", changes=[self.chance.choice(recent)["id"]])

    def restore(self):
        self.agent.data("restore")

    def share(self):
        share(self.agent, self.home)
        commit(self.home.project)

    def converse(self):
        talk = Talk(self.agent, self.home.project, str(self.chance.random()))
        talk.start()
        talk.ask("What is hidden?")

    def rename(self):
        self.agent.data("rename_project", old=str(self.home.project), new="shop")

    def back_up(self):
        self.agent.data("backup")

    def compact(self):
        self.agent.data("compact")

    def restart(self):
        self.agent.restart()


@pytest.mark.parametrize("seed", [*range(6), 48, 83])
def test_after_any_operations_a_purge_leaves_the_text_in_no_file(agent, home, seed):
    chance = random.Random(seed)
    steps = Steps(agent, home, chance)
    names = [name for name in vars(Steps) if name not in ("other",) and not name.startswith("_")]
    taken = chance.choices([*names, "undo", "undo", "edit", "delete"], k=14)
    for name in taken:
        with suppress(MemoryGraphError):
            getattr(steps, name)()
    agent.rested()
    present = {memory["id"] for memory in agent.everything()["memories"]} - {steps.marked}
    maintenance.purge(agent, steps.marked)
    assert holding(home) == [], taken
    assert {memory["id"] for memory in agent.everything()["memories"]} == present, taken

    for name in ("undo", "restore", "converse", "share"):
        with suppress(MemoryGraphError):
            getattr(steps, name)()
    assert holding(home) == [], taken


def test_a_note_that_a_hook_has_yet_to_tell_is_purged(agent, home, monkeypatch):
    message = f"Keep the {WORD} in a pool\n\nA new one for each order was too slow."
    key = support.commit(home.project, message, {"pool.py": support.POOL})
    support.bring_in(agent, home.project)
    monkeypatch.setattr("memorygraph.hooks.history.BLAME_SECONDS", 1e-6)
    monkeypatch.setattr("memorygraph.hooks.notes.EDIT_SECONDS", 60)
    assert support.on_edit(agent, "free_connections") == ""
    purge(agent, home, key)
