"""Rules: how they are asked for, told and compared, and how they stop a command."""

from datetime import UTC, datetime, timedelta

import pytest

from memorygraph.hooks import conversation
from memorygraph.importers import files
from tests.behaviour.test_capture import Talk, choose
from tests.behaviour.test_notes import ids, short
from tests.repositories import commit, git, repository, write

BUN = "Use bun, never npm"
LONG_AGO = (datetime.now(UTC) - timedelta(days=400)).isoformat()


@pytest.fixture
def talk(agent, home):
    commit(repository(home.project, {"package.json": "{}\n"}))
    return lambda name="one", agent=agent: Talk(agent, home.project, name)


def test_a_forbidden_command_is_stopped_once_in_a_conversation(agent, talk):
    rule = agent.store(BUN, valid_from="2026-03-02")
    assert talk().intends("bun add zod && cat npm.log") == ""
    reason = talk().intends("make deps; CI=1 npm install -D zod")
    assert f"- 2026-03-02, general: {BUN} (ID: {rule[:8]})" in reason.splitlines()
    assert talk().intends("npm ci") == ""
    assert talk().passes("npm ci") == ""
    talk().event("SessionStart", source="compact")
    assert talk().intends("npm ci") == ""
    assert ids(talk("two").intends("npm ci")) == short(rule)


def test_a_stop_that_cannot_be_recorded_is_not_made(agent, talk, monkeypatch):
    def fail(_):
        raise OSError("The disk is full")

    agent.store(BUN)
    assert talk("").intends("npm ci") == ""
    monkeypatch.setattr(conversation, "make_private_dir", fail)
    assert talk().intends("npm ci") == ""


def test_what_a_rule_forbids_is_shown_and_edited(agent, talk):
    reply = agent.tool("store_memory", content="Production is sacred.", forbids="make deploy")
    assert "Forbids: make deploy" in reply.splitlines()
    rule = agent.store(BUN)
    assert "Forbids: npm" in agent.tool("get_memory", memory_id=rule).splitlines()
    agent.data("update_memory", memory_id=rule, forbids=["npm install"])
    assert talk().intends("npm view zod") == ""
    assert ids(talk().intends("npm i zod")) == short(rule)
    agent.data("update_memory", memory_id=rule, forbids=[])
    assert "Forbids: no command" in agent.tool("get_memory", memory_id=rule)
    assert talk("two").intends("npm i zod") == ""
    assert "Production is sacred." in talk("two").intends("make deploy")


def test_only_a_rule_that_stands_here_stops_anything(agent, talk, tmp_path):
    agent.store("Never use yarn", context={"project_path": str(repository(tmp_path / "other"))})
    agent.store("Never use pnpm", valid_from="2020-01-01", valid_until="2021-01-01")
    agent.store("npm is fine again", supersedes=agent.store(BUN))
    read = {"kind": "file", "name": "CLAUDE.md", "reader": "instruction"}
    agent.load([{"id": "read", "type": "project", "content": "Never use pip", "source": read}])
    mine = agent.store("Never run git push --force", scope="user")
    assert talk().intends("yarn; pnpm i; npm i; pip install x; git push") == ""
    assert ids(talk().intends("git push -f")) == short(mine)


def test_a_rule_from_the_person_holds_on_every_branch(agent, talk, home):
    git(home.project, "switch", "--create", "trial")
    commit(repository(home.project, {"a": "a"}))
    said, tried = agent.store(BUN, tags=["rule"]), agent.store("Never use yarn")
    assert ids(talk().intends("yarn")) == short(tried)
    git(home.project, "switch", "main")
    assert ids(talk("two").intends("yarn; npm i")) == short(said)


@pytest.mark.parametrize("setting", ["note", "off"])
def test_stopping_can_be_made_a_note_or_switched_off(agent, talk, setting):
    rule = agent.store(BUN)
    agent.caller["hooks"]["rules"] = setting
    assert talk().intends("npm ci") == ""
    assert ids(talk().passes("npm ci")) == (short(rule) if setting == "note" else [])
    assert talk().passes("npm ci") == ""


def test_rules_of_any_type_and_age_are_in_the_briefing_with_their_text(agent, talk):
    texts = {
        "code_pattern": ("Exports", "Use named exports only, since they can be searched for."),
        "workflow": ("Commit messages", "Always write them in the imperative."),
        "command": ("Packages", f"{BUN}: the lock file is bun's."),
        "fix": ("Never edit generated files", "They are overwritten."),
        "general": ("The staging database was moved", "It is in Frankfurt."),
    }
    old = {"created_at": LONG_AGO, "updated_at": LONG_AGO}
    agent.load(
        [{"id": k, "type": k, "title": t, "content": c} | old for k, (t, c) in texts.items()]
    )
    opening = talk().start()
    assert [text in opening for _, text in texts.values()] == [True] * 4 + [False]


def test_many_rules_are_all_named_before_any_has_its_text(agent, talk):
    for number in range(20):
        agent.store("Since it is generated. " * 12, title=f"Never edit module {number}")
    opening = talk().start()
    assert len(ids(opening)) == 20
    assert 0 < opening.count("\n  Since it is generated") < 20


def test_a_rule_is_told_for_a_prompt_that_it_bears_on(agent, talk):
    rule = agent.store(BUN)
    talk().start()
    assert talk().ask("Rename the pool module") == ""
    assert ids(talk().ask("Add zod as a dev dependency")) == short(rule)
    assert talk().ask("Add ky as a dependency too") == ""


def test_a_correction_is_asked_to_be_stored_in_place_of_its_rival(agent, talk, home):
    rule = agent.store(BUN)
    agent.store("Always sign releases")
    (request,) = talk().ask("default exports again? this codebase only has named ones").splitlines()
    assert "store_memory" in request
    assert "supersedes" not in request
    assert f'replaces "{BUN}" [{rule[:8]}], give' in talk().ask("From now on we use pnpm")
    assert talk().ask("Call it total, not sum") == talk().ask("the spinner never stops") == ""
    choose(home, never_ask_for_lessons_in=["claude-code"])
    assert talk().ask("From now on, write dates as ISO 8601") == ""


@pytest.mark.parametrize(
    ("first", "second"),
    [(BUN, "Use pnpm"), (BUN, "Always use npm"), ("Indent with tabs only", "Use spaces")],
)
def test_rules_that_conflict_are_named_by_the_reply_and_the_review(agent, first, second):
    agent.store("Use uv, never pip")
    older = agent.store(first)
    reply = agent.tool("store_memory", content=second)
    assert f"[{older}]: these rules conflict" in reply
    assert reply.count("conflict") == 1
    (finding,) = (f for f in agent.data("review")["findings"] if "conflict" in f["reason"])
    assert (finding["kind"], finding["ids"][1]) == ("rival", older)
    agent.link(finding["ids"][0], "REPLACES", older)
    assert "conflict" not in agent.tool("review")


@pytest.mark.parametrize("size", [0, 50, 400, 1500])
def test_the_briefing_keeps_to_the_size_that_is_set(agent, talk, size):
    for number in range(20):
        agent.store(f"Queue {number} has one worker.", type="decision")
    rule = agent.store(BUN)
    agent.caller["hooks"]["briefing_size"] = size
    opening = talk().start()
    assert len(opening.encode()) <= size
    assert (rule[:8] in opening) == bool(opening) == (size >= 400)
    assert ("Queue" in opening) or size < 1500


def test_a_resumed_conversation_is_told_only_what_is_new(agent, talk):
    old = agent.store("Only the blue cluster has the keys.", type="decision")
    assert ids(talk().start()) == short(old)
    assert talk().event("SessionStart", source="resume") == ""
    new = agent.store(BUN)
    assert ids(talk().event("SessionStart", source="resume")) == short(new)
    assert ids(talk().event("SessionStart", source="compact")) == short(new, old)


@pytest.mark.parametrize(
    "prompt",
    [
        "<task-notification>\n<summary>{}</summary>\n</task-notification>\nRead the output of {}",
        '<teammate-message from="ana">{}</teammate-message>',
        "<system-reminder>{}</system-reminder>\nRename the pool",
    ],
)
def test_what_nobody_typed_is_no_prompt(agent, talk, prompt):
    text = "Always deploy through the blue cluster."
    key = agent.store(text)
    assert talk().ask(prompt.replace("{}", text)) == ""
    assert key[:8] in talk().ask(text)


def test_a_polite_ending_that_is_shared_is_no_match(agent, talk):
    key = agent.store("金曜日にはデプロイしないでください。", type="decision")
    agent.store("画像は最大10MBまでです。", type="decision")
    assert talk().ask("この関数の名前を変更してください") == ""
    assert ids(talk().ask("金曜日にデプロイしてください")) == short(key)


def test_everyday_words_and_an_errors_class_are_no_match(agent, talk):
    agent.store("Keep the old chunks for a week.", title="Keep old chunks")
    error = "psycopg.OperationalError: connection failed: FATAL: "
    key = agent.store(f"{error}remaining connection slots are reserved", type="error")
    assert talk().ask("keep the old wording") == ""
    assert talk().fails(f'{error}password authentication failed for user "shop"') == ""
    assert ids(talk().fails(f"{error}remaining connection slots are reserved")) == short(key)


def test_an_edit_warns_of_a_title_that_it_has_made_wrong(agent):
    key = agent.store("The proxy refuses over 10 MB.", title="Uploads may be at most 10 MB")
    edit = {"memory_id": key, "content": "The proxy refuses over 50 MB."}
    assert 'The title still says "10"' in agent.tool("update_memory", **edit)
    edit = {"memory_id": key, "content": "The gateway refuses over 50 MB."}
    assert "title" not in agent.tool("update_memory", **edit)


def test_a_projects_rule_is_an_exception_to_the_persons(agent, talk):
    agent.store("Use pnpm, never npm", scope="user")
    forced = agent.store("Never force push", scope="user")
    agent.store("Always use npm here")
    assert ids(talk().intends("npm i && git push -f")) == short(forced)


def test_fixes_and_problems_are_not_taken_for_rules(agent, talk):
    agent.store("Use awk instead of sed. BSD sed broke release.sh.", type="fix")
    agent.store("Always returns 500 when the cart is empty", type="problem")
    assert talk().intends("sed -n 1,20p a.py") == ""
    assert "Rules:" not in talk().start()


def test_tools_for_different_purposes_do_not_conflict(agent):
    agent.store("Use ruff for linting")
    assert "conflict" not in agent.tool("store_memory", content="Use black for formatting")


def test_an_imported_rule_stops_a_command_while_it_is_confirmed_and_unchanged(agent, talk, home):
    texts = {"CLAUDE.md": f"# Tools\n{BUN}.\n", "web/AGENTS.md": "# Web\nNever use yarn.\n"}
    files.import_file(agent, write(home.project, texts))
    (rule,) = (memory["id"] for memory in agent.data("briefing")["rules"])
    assert talk().intends("npm ci; yarn") == ""
    agent.data("update_memory", memory_id=rule, confirm=True)
    files.import_file(agent, home.project)
    assert ids(talk().intends("npm ci; yarn")) == short(rule)
    files.import_file(agent, write(home.project, {"CLAUDE.md": "# Tools\nNever use npm or git.\n"}))
    assert talk("two").intends("git log") == ""


def test_a_shared_rule_keeps_what_it_forbids(agent, talk, home):
    given, lifted = agent.store("Only CI deploys", forbids=["make deploy"]), agent.store(BUN)
    agent.data("update_memory", memory_id=lifted, forbids=[])
    files.share(agent, home.project / "memory", str(home.project))
    for key in (given, lifted):
        agent.data("delete_memory", memory_id=key)
    files.import_file(agent, home.project / "memory", restore_deleted=True)
    assert ids(talk().intends("npm ci; make deploy")) == short(given)
