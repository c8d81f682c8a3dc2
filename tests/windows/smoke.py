"""The main commands on Windows, for a user whose name is not ASCII. It needs only the product."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

COMMAND = Path(sys.executable).with_name("memorygraph.exe")
HOME = Path(tempfile.mkdtemp()) / "José 日本"
PROJECT = HOME / "shop"
OURS = ("MEMORY", "CLAUDE", "CODEX", "COPILOT", "GEMINI", "XDG")
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith(OURS)} | {
    "USERPROFILE": str(HOME),
    "APPDATA": str(HOME / "AppData/Roaming"),
    "LOCALAPPDATA": str(HOME / "AppData/Local"),
    # Windows spells these in upper case, and Wine does not.
    "PATHEXT": ".COM;.EXE;.BAT;.CMD",
    # ONNX Runtime calls a function that Wine 8 lacks.
    "MEMORY_EMBEDDINGS": "off",
}


def run(*arguments, stdin="", program=COMMAND):
    done = subprocess.run(
        [program, *map(str, arguments)],
        input=stdin,
        env=ENVIRONMENT,
        cwd=PROJECT,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def store(text, *flags):
    return re.search(r"[0-9a-f]{8}-[0-9a-f-]{27}", run("store", text, *flags))[0]


def setUpModule():
    PROJECT.mkdir(parents=True)


def tearDownModule():
    run("stop")
    shutil.rmtree(HOME.parent, ignore_errors=True)


class Smoke(unittest.TestCase):
    def test_a_memory_outlives_the_daemon_and_keeps_its_characters(self):
        store("Sockets leak → 日本語")
        run("stop")
        self.assertIn("Sockets leak → 日本語", run("recall", "sockets"))

    def test_a_purge_leaves_no_text_behind(self):
        run("delete", store("The password is zqxjkvbw"), "--purge")
        run("stop")
        files = [file for file in (HOME / ".memorygraph").rglob("*") if file.is_file()]
        self.assertEqual([file for file in files if b"zqxjkvbw" in file.read_bytes()], [])

    def test_the_upkeep_commands_keep_everything(self):
        key = store("Builds are signed")
        for command in ("backup", "compact", "repair --yes", "doctor"):
            run(*command.split())
        run("export", "--format", "json", "--output", HOME / "all.json")
        self.assertIn(key, (HOME / "all.json").read_text(encoding="utf-8"))
        self.assertIn(key, run("shell", stdin="MATCH (m:Memory) RETURN m.id;"))

    def test_setup_is_repeatable_and_its_hook_answers(self):
        store("Deploy on Tuesdays", "--type", "decision")
        self.assertIn("opens the store", run("setup", "claude-code", "--yes"))
        self.assertIn("Nothing to change", run("setup", "claude-code", "--yes"))
        settings = json.loads((HOME / ".claude/settings.json").read_bytes())
        (hook,) = settings["hooks"]["SessionStart"][0]["hooks"]
        # The second event takes the quick path.
        for conversation in ("one", "two"):
            event = {"hook_event_name": "SessionStart", "session_id": conversation}
            said = run(*hook["args"], program=hook["command"], stdin=json.dumps(event))
            self.assertIn("Tuesdays", json.loads(said)["hookSpecificOutput"]["additionalContext"])
        self.assertTrue(list(HOME.glob(".memorygraph/run/hook-*")))
        run("setup", "claude-code", "--yes", "--remove")
        self.assertEqual(list(HOME.glob(".claude*")), [])

    def test_setup_finds_the_packaged_claude_desktop(self):
        folder = HOME / "AppData/Local/Packages/Claude_0abc/LocalCache/Roaming/Claude"
        folder.mkdir(parents=True)
        run("setup", "--yes")
        self.assertIn("memorygraph", (folder / "claude_desktop_config.json").read_text("utf-8"))


if __name__ == "__main__":
    unittest.main()
