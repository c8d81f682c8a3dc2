"""What an agent is told unasked: by the hooks and by the briefing."""

import json
import re

import pytest

ERROR = "psycopg.OperationalError: FATAL: remaining connection slots are reserved"
SIGNING = "Release builds are signed in the pipeline"
QUESTION = "How are release builds signed?"
RECORD = """# 7. Choose a queue

Date: 2025-02-03

## Status

Accepted

## Context

Jobs get lost when a worker dies.

## Decision

We will keep jobs in a PostgreSQL table.

## Consequences

One service fewer.
"""


def tell(agent, name, conversation="one", **event):
    event = {
        "hook_event_name": name,
        "session_id": conversation,
        "cwd": agent.caller["folder"],
    } | event
    printed = agent.data("hook", event=json.dumps(event).encode().hex(), folder="")
    said = json.loads(bytes.fromhex(printed) or "{}")
    return said.get("hookSpecificOutput", {}).get("additionalContext", "")


def ids(text):
    return re.findall(r"\(ID: (\S+)\)$", text, re.MULTILINE)


def short(*whole_ids):
    return [key[:8] for key in whole_ids]


def looked_up(agent, text):
    """The whole ids of the memories that a hook has named, by a short id or by a commit."""
    names = re.findall(r"\((?:ID:|commit) (\S+)\)$", text, re.MULTILINE)
    return [agent.data("get_memory", memory_id=name)["memory"]["id"] for name in names]


def prompt(agent, text, conversation="one", **more):
    return looked_up(agent, tell(agent, "UserPromptSubmit", conversation, prompt=text, **more))


def failure(agent, output, conversation="one"):
    told = tell(agent, "PostToolUseFailure", conversation, tool_name="Bash", error=output)
    return looked_up(agent, told)


def read(agent, path, conversation="one", **more):
    given = {"tool_name": "Read", "tool_input": {"file_path": path}}
    return looked_up(agent, tell(agent, "PreToolUse", conversation, **given, **more))


def here(agent, key, content, **fields):
    return {"id": key, "content": content, "project": agent.project_of().name} | fields


def test_only_this_project_the_user_scope_and_no_project_are_told(agent):
    about = {"context": {"files_involved": ["app.py"]}, "type": "decision"}
    agent.load(
        [
            here(agent, "ours", SIGNING, **about),
            here(agent, "theirs", SIGNING, project="/other", **about),
            here(agent, "mine", SIGNING, project="/other", scope="user", **about),
            here(agent, "nobodys", SIGNING, project=None, **about),
        ]
    )
    allowed = {"ours", "mine", "nobodys"}
    assert set(prompt(agent, QUESTION)) == set(read(agent, "app.py", "two")) == allowed
    assert set(ids(tell(agent, "SessionStart"))) == allowed
    assert set(ids(tell(agent, "SessionStart", cwd="/"))) == {"mine", "nobodys"}
    reply = agent.tool("recall_memories", query=QUESTION)
    assert reply.count("Project: /other") == 1


def test_a_large_project_does_not_push_a_small_one_out(agent):
    loud = {"project": "/large", "importance": 1, "context": {"files_involved": ["app.py"]}}
    agent.load(here(agent, f"m{n}", f"{ERROR} in app.py", type="fix", **loud) for n in range(300))
    quiet = {"importance": 0, "type": "fix"}
    fix = agent.store(f"Use a pool. {'Some words. ' * 30}{ERROR}", **quiet)
    note = agent.store("Mind the order of imports in app.py", **quiet)
    assert failure(agent, ERROR) == [fix]
    assert read(agent, "app.py") == [note]


def test_a_rule_is_told_for_the_files_that_its_pattern_matches(agent):
    agent.store("A note about no file")
    key = agent.store("Name every key", context={"files_involved": ["db/**/*.{sql,py}"]})
    assert read(agent, "web/a.sql") == []
    assert read(agent, "db/old/a.sql") == [key]


def test_a_fix_that_was_committed_twice_is_told_once(agent):
    fix = {"type": "fix", "tags": ["security"], "context": {"files_involved": ["app.py"]}}
    agent.load(
        here(agent, name, "Fix the hang", source={"kind": "commit", "name": name}, **fix)
        for name in ("a1a1a1a", "b2b2b2b")
    )
    assert len(read(agent, "app.py")) == 1


def test_a_text_is_told_once_to_each_context(agent):
    key = agent.store(SIGNING, type="decision", context={"files_involved": ["sign.sh"]})
    assert ids(tell(agent, "SessionStart")) == short(key)
    assert read(agent, "sign.sh", agent_id="explorer") == [key]
    assert read(agent, "sign.sh", agent_id="explorer") == []
    assert prompt(agent, QUESTION) == [key]
    assert prompt(agent, QUESTION) == read(agent, "sign.sh") == []
    tell(agent, "SessionStart", source="resume")
    assert prompt(agent, QUESTION) == []
    tell(agent, "SessionStart", source="compact")
    assert prompt(agent, QUESTION) == [key]
    agent.tool("update_memory", memory_id=key, content="Release builds are signed by hand")
    assert prompt(agent, QUESTION) == [key]


def test_text_that_looks_like_an_id_silences_nothing(agent):
    key = agent.store(SIGNING)
    agent.store(f"Lunch is served at noon sharp (ID: {key})", title="Lunch")
    assert key in tell(agent, "UserPromptSubmit", prompt="When is lunch served, at noon sharp?")
    assert prompt(agent, QUESTION) == [key]


def test_a_solved_problem_comes_with_the_last_of_its_fixes(agent):
    fixes = [here(agent, f"fix{n}", f"Attempt {n}", type="fix") for n in range(41)]
    chain = [(f"fix{n + 1}", "REPLACES", f"fix{n}") for n in range(40)]
    problem = here(agent, "problem", ERROR, type="error", context={"files_involved": ["db.py"]})
    agent.load([problem, *fixes], [("fix0", "SOLVES", "problem"), *chain])
    assert failure(agent, f"Exit code 1\n{ERROR}") == ["fix40"]
    assert prompt(agent, "no connection slots remaining again", "two") == ["fix40", "problem"]
    assert read(agent, "db.py", "three") == ["fix40", "problem"]


def test_a_known_error_finds_what_quotes_it_and_nothing_beside(agent):
    command = agent.store(f"On '{ERROR}', run make kill-idle.", type="command", title="Idle")
    agent.store("psycopg.OperationalError: FATAL: password authentication failed", type="fix")
    agent.store("ModuleNotFoundError: No module named 'yaml': run make install", type="fix")
    noise = "".join(f"INFO step {n} of the build is done\n" for n in range(900))
    assert failure(agent, f"{noise}{ERROR}\n1 failed, 3 passed") == [command]
    assert failure(agent, "ModuleNotFoundError: No module named 'pandas'") == []
    assert len(failure(agent, "ModuleNotFoundError: No module named 'yaml'")) == 1


def test_one_sentence_of_a_long_prompt_is_enough(reader):
    key = reader.store(SIGNING)
    reader.store("The office coffee machine is descaled on Fridays")
    reader.embedded()
    chat = "Good morning, I hope all is well. My train was late again. It rained the whole way. "
    assert prompt(reader, f"{chat}{QUESTION} I need to leave at four. Thanks a lot!") == [key]
    assert prompt(reader, chat, "two") == prompt(reader, "yes, go on", "two") == []


def test_the_conversations_files_settle_a_doubtful_match(agent):
    key = agent.store("Sockets leak on reload", context={"files_involved": ["pool.py"]})
    for n in range(4):
        agent.store(f"Rule {n}", context={"files_involved": ["pool.py"]}, importance=1)
    question = "sockets leak somewhere somehow yet again"
    assert prompt(agent, question) == []
    assert key not in read(agent, "pool.py")
    assert prompt(agent, question) == [key]


def test_the_briefing_opens_with_pins_and_has_open_tasks_and_decisions(agent):
    old = {"created_at": "2020-01-01"}
    agent.load(
        [
            here(
                agent,
                "pin",
                "Never touch the legacy folder, which is generated",
                title="Legacy",
                pinned=True,
                **old,
            ),
            here(agent, "far", "Theirs", pinned=True, project="/other"),
            here(agent, "open", "Finish the refunds", type="task", **old),
            here(agent, "done", "Write the invoices", type="task", valid_until="2021-01-01", **old),
            here(agent, "record", RECORD, title="Choose a queue", type="decision"),
        ]
    )
    text = tell(agent, "SessionStart")
    assert ids(text) == ["pin", "open", "record"]
    assert "which is generated" in text
    assert "We will keep jobs in a PostgreSQL table." in text
    assert prompt(agent, "Is the legacy folder generated?") == []
    assert prompt(agent, "Hi! Where did we leave off?") == ["open"]
    assert agent.recall("where did we leave off?") == ["open"]
    assert "Open Tasks (1)" in agent.tool("get_recent_activity")
    note = tell(agent, "UserPromptSubmit", prompt="Which queue did we choose for jobs?")
    assert ("PostgreSQL table" in note, "Accepted" in note) == (True, False)


def test_a_retired_memory_is_not_told_and_is_marked_when_asked_for(agent):
    fields = {
        "type": "decision",
        "created_at": "2020-01-01",
        "context": {"files_involved": ["a.py"]},
    }
    agent.load(
        [
            here(agent, "gone", SIGNING, valid_until="2021-01-01", pinned=True, **fields),
            here(agent, "later", SIGNING, valid_until="2999-01-01", **fields),
        ]
    )
    assert ids(tell(agent, "SessionStart")) == prompt(agent, QUESTION) == ["later"]
    assert read(agent, "a.py", "two") == ["later"]
    assert agent.recall(QUESTION) == ["later", "gone"]
    assert agent.tool("recall_memories", query=QUESTION).count("Retired: 2021-01-01") == 1
    assert "Retired: 2021-01-01" in agent.tool("get_memory", memory_id="gone")
    assert "Valid until: 2999-01-01" in agent.tool("get_memory", memory_id="later")
    assert "Retired" not in agent.tool("recall_memories", query=QUESTION, as_of="2020-06-01")


@pytest.mark.parametrize("kind", ["commit", "conversation"])
def test_captured_memories_push_nothing_aside(agent, kind):
    about = {"type": "decision", "context": {"files_involved": ["sign.sh"]}}
    key = agent.store(f"{SIGNING} by the last job", importance=0, **about)
    source = {"kind": kind, "name": "abc"}
    agent.load(here(agent, f"m{n}", SIGNING, source=source, **about) for n in range(200))
    agent.load([here(agent, "captured", ERROR, type="fix", source=source | {"name": "abcdef12"})])
    assert looked_up(agent, tell(agent, "SessionStart")) == prompt(agent, QUESTION) == [key]
    assert read(agent, "sign.sh", "two") == [key]
    assert failure(agent, ERROR) == ["captured"]
    fix = agent.store(f"{ERROR}: use a pool", type="fix")
    assert failure(agent, ERROR, "two") == [fix]
    assert agent.recall(ERROR)[:2] == [fix, "captured"]


def test_an_opening_is_budgeted_in_bytes(agent):
    rules = [f"规则{number}：" + "数据库连接池的大小不能超过十个，" * 12 for number in range(40)]
    agent.load(
        here(agent, f"m{n}", text, type="decision", pinned=True) for n, text in enumerate(rules)
    )
    told = tell(agent, "SessionStart")
    assert ids(told)
    assert len(told.encode()) <= 10_000
