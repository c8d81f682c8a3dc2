"""What is kept of a conversation, and what the next one is told."""

import json
import re
import threading
from datetime import timedelta

import pytest

from memorygraph import settings
from memorygraph.daemon.cloud import Cloud
from memorygraph.hooks.capture import background, handoff
from memorygraph.hooks.capture.recorder import Recorder
from tests.repositories import commit, git, repository, write
from tests.support import Agent, Window, eventually

REQUEST = "Add retries to the ledger export"
ANSWER = "The export is now retried twice.\n\nNext steps:\n- Document the backoff"
LOCKED = "sqlite3.OperationalError: database is locked"
MISSING = "ModuleNotFoundError: No module named 'quuxlib'"
TOKEN = "ghp_" + "a1B2" * 9


class Talk:
    """One conversation in Claude Code. Each event is recorded before the next is sent."""

    def __init__(self, agent, folder, name):
        self.agent, self.folder, self.name = agent, folder, name

    def send(self, name, **fields):
        event = {"hook_event_name": name, "session_id": self.name, "cwd": str(self.folder)}
        printed = self.agent.data(
            "hook", event=json.dumps(event | fields).encode().hex(), folder=""
        )
        said = json.loads(bytes.fromhex(printed) or "{}")
        output = said.get("hookSpecificOutput", {})
        denial = output.get("permissionDecisionReason", "")
        return said.get("reason") or output.get("additionalContext") or denial

    def event(self, name, **fields):
        said = self.send(name, **fields)
        background.finish(60)
        eventually(lambda: all(thread.name != "refresh" for thread in threading.enumerate()))
        return said

    def start(self):
        return self.event("SessionStart")

    def ask(self, prompt=REQUEST):
        return self.event("UserPromptSubmit", prompt=prompt)

    def edit(self, name, text):
        self.event("PreToolUse", tool_name="Edit", tool_input={"file_path": name})
        write(self.folder, {name: text})

    def intends(self, command):
        return self.event("PreToolUse", tool_name="Bash", tool_input={"command": command})

    def fails(self, error, command="make check"):
        return self.event("PostToolUseFailure", tool_input={"command": command}, error=error)

    def passes(self, command="make check"):
        given = {"tool_input": {"command": command}, "tool_response": {"stdout": "ok"}}
        return self.event("PostToolUse", **given)

    def stop(self, message=ANSWER, **fields):
        return self.event("Stop", last_assistant_message=message, **fields)

    def struggle(self):
        for attempt in range(3):
            self.fails(LOCKED)
            self.edit("db.py", f"TIMEOUT = {attempt + 10}\n")
        self.passes()


@pytest.fixture
def talk(home, engine, agents):
    commit(repository(home.project, {"db.py": "TIMEOUT = 0\n", "requirements.txt": "click\n"}))
    agent = agents(home.settings(**engine))
    choose(home, capture=True)

    def begin(name="one"):
        return Talk(agent, home.project, name)

    begin.agent = agent
    return begin


def choose(home, **choice):
    write(home.data, {"capture.json": json.dumps(choice)})


def kept(talk, kind):
    return [m for m in talk.agent.everything()["memories"] if m["type"] == kind]


@pytest.mark.parametrize("setting", [None, '{"capture": false}', "{damaged"])
def test_nothing_is_kept_unless_it_was_chosen(talk, home, setting):
    write(home.data, {"capture.json": setting})
    one = talk()
    one.ask()
    one.struggle()
    assert one.stop() == ""
    assert talk.agent.count() == 0
    assert not list(home.data.glob("conversations/capture-*"))


def test_nothing_is_kept_in_a_project_that_is_switched_off(talk):
    talk.agent.data("switch_project", off=True)
    one = talk()
    one.ask()
    one.struggle()
    assert one.stop() == ""
    assert talk.agent.count() == 0


def test_a_commit_made_while_it_was_off_is_not_caught_up_with(talk, home):
    one = talk()
    one.ask()
    talk.agent.data("switch_project", off=True)
    write(home.project, {"db.py": "TIMEOUT = 5\n"})
    git(home.project, "commit", "--all", "--message", "Fix the hang when the database is locked")
    one.passes("git commit")
    talk.agent.data("switch_project", off=False)
    one.passes("git status")
    assert kept(talk, "fix") == []


def test_a_handoff_opens_the_next_conversation_on_its_branch(talk, home):
    one = talk()
    one.start()
    one.ask()
    one.edit("db.py", "RETRIES = 2\n")
    one.fails(LOCKED)
    one.stop()
    assert one.start() == "", "a resumed conversation knows its own work"
    assert talk("two").start().splitlines()[1:] == [
        f"- Asked: {REQUEST}",
        "- The agent said: The export is now retried twice.",
        "- Edited: db.py",
        "- Left to do: Document the backoff",
        f"- Failed when last run: `make check` ({LOCKED})",
        "- Not committed: db.py",
    ]
    assert "(ID: " not in talk.agent.tool("briefing")
    git(home.project, "switch", "--create", "other")
    three = talk("three")
    assert three.start() == ""
    three.ask("Rename the pool module")
    three.stop()
    assert len(kept(talk, "task")) == 2


def test_only_new_work_replaces_a_handoff(talk):
    one, two = talk(), talk("two")
    one.ask()
    one.stop()
    one.ask("Great, thanks!")
    one.stop("You are welcome.")
    (first,) = kept(talk, "task")
    assert "retried twice" in first["content"]
    two.start()
    two.ask("Where did we leave off?")
    two.stop("We were at the export.")
    assert kept(talk, "task") == [first]
    two.ask("Yes, go ahead")
    two.edit("README.md", "It backs off.\n")
    two.stop("I wrote it down.")
    one.event("SessionEnd")
    (second,) = kept(talk, "task")
    assert second["content"].startswith(f"Asked: {REQUEST}\nThe agent said: I wrote it down.")
    assert (second["source"]["kind"], second["source"]["name"]) == ("conversation", "two")
    assert not talk.agent.everything()["versions"]


def test_a_handoff_expires(talk, monkeypatch):
    monkeypatch.setattr(handoff, "LIFETIME", timedelta(milliseconds=1))
    talk().ask()
    talk().stop()
    assert len(kept(talk, "task")) == 1
    assert talk("two").start() == ""


def test_a_compaction_keeps_only_what_its_summary_leaves_to_do(talk):
    one = talk()
    one.ask()
    one.event("PostCompact", compact_summary="We read a lot.\nPending Tasks:\n- Add a test")
    assert kept(talk, "task")[0]["content"] == f"Asked: {REQUEST}\nLeft to do: Add a test"


def test_neither_credentials_nor_our_own_words_are_kept(talk, home):
    rule = "Release builds are signed in the pipeline and never on a laptop."
    talk.agent.store(rule, pinned=True)
    one = talk()
    assert rule[:8] in one.start()
    one.ask(f"Deploy with {TOKEN} and password=hunter2 " + "quickly " * 100_000)
    one.fails(f"{MISSING} in {home.project}/db.py", "API_TOKEN=hunter2 make")
    one.edit(".env", "HOST=hunter2\n")
    one.edit("requirements.txt", f"click\nquuxlib # {TOKEN}\n")
    one.passes("API_TOKEN=hunter2 make")
    one.stop(f"It is deployed. I was told: {rule}")
    captured = [*kept(talk, "task"), *kept(talk, "error"), *kept(talk, "fix")]
    assert len(captured) == 3
    texts = [m["title"] + m["content"] for m in captured]
    assert max(map(len, texts)) < 1000
    texts += [file.read_text() for file in home.data.glob("conversations/capture-*")]
    for unwanted in (TOKEN, "hunter2", "laptop", str(home.project)):
        assert unwanted not in "".join(texts)


@pytest.mark.parametrize(
    "prompt",
    [
        "Log in to staging with the password Madeup4Test9, my API key is fake0000key1111test",
        "Log in to staging <private>as Madeup4Test9,\nwith fake0000key1111test</private> and look",
    ],
)
def test_a_handoff_has_no_named_secret_and_no_private_text(talk, home, prompt):
    one = talk()
    one.ask(prompt)
    one.stop()
    texts = [talk("two").start(), json.dumps(talk.agent.everything())]
    assert all("Log in to staging" in text for text in texts)
    texts += [file.read_text() for file in home.data.glob("conversations/*.json")]
    assert not [text for text in texts if "Madeup4Test9" in text or "fake0000" in text]


def test_an_error_is_kept_when_it_comes_a_second_time(talk, home):
    write(home.project, {"requirements.txt": "click\nunrelated\n"})
    for number, name in enumerate(("one", "two", "three"), 1):
        each = talk(name)
        told = each.fails(f'Traceback (most recent call last):\n  File "db.py"\n{LOCKED}')
        # An edit through the shell has no event.
        write(home.project, {"db.py": f"TIMEOUT = {number}\n"})
        each.passes("make check 2>&1 | tail -n 5")
        assert len(kept(talk, "fix")) == min(1, number - 1)
    (error,), (fix,) = kept(talk, "error"), kept(talk, "fix")
    assert error["content"] == f"`make check` failed with:\n{LOCKED}"
    assert fix["content"] == "`make check` passed after these changes:\ndb.py\n+TIMEOUT = 2"
    assert fix["context"]["files_involved"] == ["db.py"]
    assert talk.agent.related(error["id"]) == [fix["id"]]
    assert "+TIMEOUT = 2" in told
    assert "fix, captured from a conversation: " in told


@pytest.mark.parametrize(
    "error", ["E   AssertionError: assert 1 == 2", "NameError: name 'pirnt' is not defined"]
)
def test_red_tests_and_typos_are_never_kept(talk, error):
    for number in range(2):
        talk().fails(error)
        talk().edit("db.py", f"TIMEOUT = {number + 1}\n")
        talk().passes()
    assert talk.agent.count() == 0


def test_a_command_that_passes_with_nothing_changed_was_not_fixed(talk):
    for _ in range(4):
        talk().fails(MISSING)
    talk().passes()
    assert talk().stop() == ""
    assert talk.agent.count() == 0


def test_a_change_that_was_taken_back_is_no_part_of_the_fix(talk):
    one = talk()
    one.fails(MISSING)
    one.edit("db.py", "print('here')\n")
    one.edit("db.py", "TIMEOUT = 0\n")
    one.edit("requirements.txt", "click\nquuxlib\n")
    one.passes()
    assert kept(talk, "fix")[0]["content"].splitlines()[1:] == ["requirements.txt", "+quuxlib"]


def test_stashing_the_work_is_no_fix(talk, home):
    one = talk()
    one.edit("requirements.txt", "")
    one.fails(MISSING)
    git(home.project, "stash")
    one.passes("git stash")
    one.passes()
    assert talk.agent.count() == 0


def test_commits_come_in_and_earlier_ones_do_not(talk, home):
    one = talk()
    write(home.project, {"db.py": "TIMEOUT = 1\n"})
    git(home.project, "commit", "-am", "Fix an old crash", date="2024-01-01", landed="2024-01-01")
    one.start()
    one.edit("db.py", "TIMEOUT = 30\n")
    git(home.project, "commit", "-am", "Fix the hang when the database is locked")
    one.passes("git commit")
    (fix,) = kept(talk, "fix")
    assert (fix["title"], fix["source"]["kind"]) == (
        "Fix the hang when the database is locked",
        "commit",
    )
    one.stop()
    assert f"{fix['title']}\n" in talk("two").start()


def test_the_lesson_of_something_hard_is_asked_for_once(talk):
    one = talk()
    one.ask()
    one.struggle()
    request = one.stop()
    assert "`make check` passed only after several attempts" in request
    one.ask(request)
    assert one.stop("Nothing to store.", stop_hook_active=True) == ""
    (note,) = kept(talk, "task")
    assert "retried twice" in note["content"]
    assert "MemoryGraph" not in note["content"]
    assert one.stop() == ""


def test_no_lesson_is_asked_for_with_the_protocol_none_or_after_a_store(talk, home):
    one = talk()
    one.struggle()
    choose(home, capture=True, never_ask_for_lessons_in=["claude-code"])
    assert one.stop() == ""
    choose(home, capture=True)
    talk.agent.store("SQLite needs a timeout.")
    assert one.stop() == ""


def test_a_turn_neither_waits_for_capture_nor_fails_with_it(talk, monkeypatch):
    may_go_on, outcomes = threading.Event(), []

    def record(*_):
        outcomes.append(may_go_on.wait(30))
        raise OSError("The disk is full")

    monkeypatch.setattr(Recorder, "record", record)
    key = talk.agent.store("Money is in cents.", type="decision")
    assert key[:8] in talk().send("SessionStart")
    may_go_on.set()
    assert key[:8] in talk("two").start()
    assert outcomes == [True, True]


def test_what_was_captured_is_tended_by_its_source(talk):
    agent, one = talk.agent, talk()
    agent.store("Money is in cents.")
    wrong = agent.store("Dates are local.")
    one.ask()
    one.struggle()
    one.stop()
    one.ask("Document the backoff")
    one.stop("It is documented.")
    assert agent.data("list_memories", source="conversation")["total"] == 3
    assert agent.data("review")["reviewed"] == 2
    assert [m["id"] for m in agent.data("undo")["removed"]] == [wrong]
    agent.data("undo", source="conversation")
    assert agent.count() == 1
    talk("two").struggle()
    assert agent.count() == 1, "a fix that was taken out does not come back"


def test_on_a_team_server_each_person_has_a_handoff_of_their_own(server, home):
    commit(repository(home.project, {"db.py": ""}))
    talks = {}
    for name in ("ana", "bo"):
        data = home.path / name
        write(data, {"capture.json": '{"capture": true}'})
        cloud = {"MEMORYGRAPH_API_URL": server.url, "MEMORYGRAPH_API_KEY": server.join(name).key}
        config = settings.load({"MEMORYGRAPH_HOME": str(data), "MEMORY_BACKEND": "cloud"} | cloud)
        talks[name] = Talk(Relay(config), home.project, name)
        talks[name].ask(f"Rename the module of {name}")
        talks[name].stop()
    for name, first in talks.items():
        assert f"module of {name}" in Talk(first.agent, home.project, "next").start()
    assert server.join("cy").count() == 0


def test_people_who_share_a_database_have_handoffs_of_their_own(homes, engine, agents):
    project = repository(homes("team").project, {"db.py": ""})
    commit(project)
    talks = {}
    for name in ("ana", "bo"):
        home = homes(name)
        choose(home, capture=True)
        talks[name] = Talk(agents(home.settings(**engine)).beside(project), project, name)
        talks[name].ask(f"Rename the module of {name}")
        talks[name].stop()
    for name, talk in talks.items():
        opening = Talk(talk.agent, project, "next").start()
        assert re.findall(r"module of (\w+)", opening) == [name]


class Relay(Agent):
    """A daemon with the cloud backend, in this process."""

    def __init__(self, config):
        Window.__init__(self, config)
        self.service = Cloud(config)


def test_a_plain_rule_that_the_agent_did_not_store_is_kept_once(talk):
    for name in ("one", "two"):
        each = talk(name)
        each.ask("The build is green now. No, never use npm here, use bun. Then add zod.")
        each.stop()
    (rule,) = kept(talk, "general")
    assert rule["content"] == "never use npm here, use bun."
    assert f"Rules:\n- {rule['valid_from'][:10]}: {rule['content']}" in talk("three").start()
    assert talk("three").intends("npm install") == "", "nobody has confirmed it"
    (finding,) = talk.agent.data("review")["findings"]
    assert (finding["kind"], finding["ids"]) == ("rule", [rule["id"]])
    talk.agent.data("update_memory", memory_id=rule["id"], confirm=True)
    assert talk.agent.data("review")["findings"] == []
    assert rule["id"][:8] in talk("three").intends("npm install")


def test_a_rule_that_was_dropped_does_not_come_back(talk):
    for name in ("one", "two"):
        talk(name).ask("From now on, write dates as ISO 8601.")
        talk(name).stop()
        for rule in kept(talk, "general"):
            assert name == "one"
            talk.agent.data("delete_memory", memory_id=rule["id"])


def test_a_rule_that_the_agent_stored_is_not_captured(talk):
    one = talk()
    one.ask("Never use npm here, use bun. Always sign your commits.")
    talk.agent.store("The package manager is bun; npm is not used.", type="workflow", tags=["rule"])
    one.stop()
    assert [rule["content"] for rule in kept(talk, "general")] == ["Always sign your commits."]


REFUSED = "ConnectionRefusedError: [Errno 111] Connection refused"
PROJECT_FILE = '[project]\nversion = "{}"\n'


@pytest.mark.parametrize(
    ("failed", "error", "passing", "told"),
    [
        ("pytest", MISSING, ["python -m pytest"], "`pytest` failed, and `python -m pytest` passed."),
        ("pytest -q", MISSING, ["ls", "make test"], "`pytest -q` failed, and `make test` passed."),
        ("make check", "KeyError: 'DB_URL'", ["DB_URL=x make check"], "`DB_URL=x make check` passed."),
        ("npm i", "npm error ERESOLVE, try --legacy-peer-deps", ["npm i --legacy-peer-deps"], "deps` passed."),
        ("npm test", "Error: Cannot find module 'zod'", ["git add .", "npm ci", "npm test"], "passed after `npm ci`."),
        ("make", MISSING, ["pip install rich", "pip install quuxlib", "make"], "after `pip install quuxlib`."),
        ("python a.py", MISSING, ["npm install left-pad", "python a.py"], None),
        ("make e2e", "Error: the browser crashed", ["SKIP_E2E=1 make e2e"], None),
        ("cargo fetch", "error: Timeout was reached", ["CI=1 cargo fetch"], None),
        ("npm run dev", "Error: listen EADDRINUSE", ["kill 48213", "npm run dev"], None),
        ("pytest", MISSING, ["pytest tests/test_a.py"], None),
        ("pytest", MISSING, ["pytest --collect-only"], None),
        ("pytest", MISSING, ["pytest | grep passed"], None),
        ("python app.py", REFUSED, ["pip install rich", "python app.py"], None),
    ],
)  # fmt: skip
def test_a_fix_may_be_a_command(talk, failed, error, passing, told):
    one = talk()
    one.fails(error, failed)
    for command in passing:
        one.passes(command)
    if told:
        assert told in talk("two").fails(error, failed)
    else:
        assert kept(talk, "fix") == []


@pytest.mark.parametrize("is_start_seen", [True, False])
def test_a_change_that_has_nothing_to_do_with_the_error_is_no_fix(talk, home, is_start_seen):
    commit(write(home.project, {"pyproject.toml": PROJECT_FILE.format("1.0")}))
    one = talk()
    one.fails(REFUSED, "python app.py")
    one.edit("pyproject.toml", PROJECT_FILE.format("1.1"))
    one.edit("requirements.txt", "click\nrich\n")
    if is_start_seen:
        one.passes("docker compose up -d db")
    one.passes("python app.py")
    fixes = [fix["content"] for fix in kept(talk, "fix")]
    assert fixes == ["`python app.py` passed after `docker compose up -d db`."] * is_start_seen


def test_open_work_stays_until_work_on_the_same_thing_replaces_it(talk):
    def work(name, request, file, answer):
        each = talk(name)
        each.start()
        each.ask(request)
        if file:
            each.edit(file, f"# {name}\n")
        each.stop(answer)
        return talk(f"after {name}").start()

    warning = "Do NOT merge before the bank has answered."
    work("one", REQUEST, "db.py", f"Retries are in. {warning}")
    opening = work("two", "What does the ledger export do?", None, "It sends the ledger.")
    assert warning in opening
    assert "What does" not in opening
    opening = work("three", "Rename the pool module", "db.py", "It is renamed.")
    assert opening.index("Rename the pool") < opening.index(warning)
    opening = work("four", "The bank answered, so finish the export retries", "db.py", "Done.")
    assert re.findall("Asked: (.*)", opening) == ["The bank answered, so finish the export retries"]


def test_a_side_question_leaves_its_own_conversations_open_work(talk):
    one = talk()
    one.ask()
    one.stop()
    one.ask("What is the capital of Peru?")
    one.stop("Lima.")
    one.ask("Also bump the version")
    one.edit("VERSION", "1.2\n")
    one.stop("Bumped to 1.2.")
    two = talk("two")
    two.ask("Fix the typo in the ledger export heading of the README")
    two.edit("README.md", "Export\n")
    two.stop("The typo is gone.")
    assert "Left to do: Document the backoff" in talk("three").start()
    one.ask("Now document the backoff")
    one.edit("README.md", "It backs off.\n")
    one.stop("That is done.")
    assert "Left to do" not in talk("four").start()


@pytest.mark.parametrize("go_on", ["继续", "続けてください", "mach weiter", "продолжай"])
def test_going_on_in_another_language_keeps_the_request(talk, go_on):
    one, two = talk(), talk("two")
    one.ask("给账单导出加上重试")
    one.edit("db.py", "RETRIES = 2\n")
    one.stop("已经加上重试。文档还没写。")
    two.start()
    two.ask(go_on)
    two.edit("README.md", "重试\n")
    two.stop("好的。")
    assert re.findall("Asked: (.*)", talk("three").start()) == ["给账单导出加上重试"]


def test_a_conversation_that_moves_to_another_branch_leaves_its_handoff_behind(talk, home):
    one = talk()
    one.ask()
    one.stop()
    git(home.project, "switch", "--create", "other")
    one.ask("Rename the pool module")
    one.stop("It is renamed.")
    git(home.project, "switch", "main")
    assert "Left to do: Document the backoff" in talk("two").start()
