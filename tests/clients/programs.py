"""Each client: how it is pointed at the scripted model, trusted, and given one prompt.

Nothing here configures MemoryGraph. That is left to `setup`.
"""

import json
import os
import subprocess
from pathlib import Path

from tests.clients.model import Call

MODULES = (Path(__file__).parents[2] / ".tools/clients/node_modules").resolve()
KEY = "a-made-up-key"


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content, indent=2))


def installed(pattern):
    """The path of a program that is built for this machine."""
    return str(min(MODULES.glob(pattern), key=lambda path: len(str(path))))


class ClaudeCode:
    prefix = "mcp__memorygraph__"

    def prepare(self, home, url):
        os.environ |= {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": KEY}
        os.environ["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"] = "1"
        for part in ("TELEMETRY", "AUTOUPDATER", "ERROR_REPORTING"):
            os.environ[f"DISABLE_{part}"] = "1"

    def trust(self, home, project):
        file = home / ".claude.json"
        known = json.loads(file.read_text()) if file.exists() else {}
        trusted = {"hasTrustDialogAccepted": True, "enabledMcpjsonServers": ["memorygraph"]}
        write(file, known | {"projects": {str(project): trusted}})

    def command(self, prompt):
        program = installed("@anthropic-ai/claude-code-linux-*/claude")
        return [program, "-p", prompt, "--allowedTools", "Bash", "Write", "Edit"]

    def read(self, path):
        return Call("Read", {"file_path": str(path)})

    def create(self, path):
        return Call("Write", {"file_path": str(path), "content": "new\n"})

    def edit(self, path, old, new):
        return Call("Edit", {"file_path": str(path), "old_string": old, "new_string": new})

    def shell(self, line):
        return Call("Bash", {"command": line})


class Codex:
    prefix = "mcp__memorygraph__"
    program = ("node", str(MODULES / "@openai/codex/bin/codex.js"))

    def prepare(self, home, url):
        os.environ["SCRIPTED_KEY"] = KEY
        write(
            home / ".codex/config.toml",
            f"""model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = {{ apps = false, remote_plugin = false, daemon_auto_start = false, daemon_updates = false }}
model_providers.scripted = {{ name = "scripted", base_url = "{url}/v1", wire_api = "responses", env_key = "SCRIPTED_KEY" }}
""",
        )

    def trust(self, home, project):
        """Record what Codex does when a person trusts the folder, and then approves the hooks."""
        with (home / ".codex/config.toml").open("a") as config:
            print(f'\n[projects."{project}"]\ntrust_level = "trusted"', file=config, flush=True)
            for hook in self._hooks(project):
                print(f'[hooks.state."{hook["key"]}"]', file=config)
                print(f'trusted_hash = "{hook["currentHash"]}"', file=config)

    def _hooks(self, project):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([*self.program, "app-server"], cwd=project, **pipes) as server:

            def ask(method, params):
                message = {"id": method, "method": method, "params": params}
                print(json.dumps(message), file=server.stdin, flush=True)
                answers = map(json.loads, server.stdout)
                return next(answer["result"] for answer in answers if answer.get("id") == method)

            ask("initialize", {"clientInfo": {"name": "test", "version": "1"}})
            (listed,) = ask("hooks/list", {"cwds": [str(project)]})["data"]
            server.stdin.close()
            server.stdout.read()
        assert (listed["warnings"], listed["errors"]) == ([], [])
        return listed["hooks"]

    def command(self, prompt):
        return [*self.program, "exec", "--sandbox", "workspace-write", prompt]

    def read(self, path):
        return self.shell(f"sed -n 1,20p {path.name}")

    def create(self, path):
        return Call(
            "apply_patch", f"*** Begin Patch\n*** Add File: {path.name}\n+new\n*** End Patch"
        )

    def edit(self, path, old, new):
        change = f"*** Update File: {path}\n@@\n-{old}\n+{new}"
        return Call("apply_patch", f"*** Begin Patch\n{change}\n*** End Patch")

    def shell(self, line):
        return Call("exec_command", {"cmd": line, "yield_time_ms": 30000})


class Gemini:
    prefix = "mcp_memorygraph_"

    def prepare(self, home, url):
        os.environ |= {"GOOGLE_GEMINI_BASE_URL": url, "GEMINI_API_KEY": KEY}
        os.environ["GEMINI_CLI_NO_RELAUNCH"] = "true"
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "model": {"name": "gemini-2.5-pro"},
            "general": {"enableAutoUpdate": False},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
        }
        write(home / ".gemini/settings.json", settings)
        rule = '[[rule]]\ntoolName = ["run_shell_command", "write_file", "replace"]\ndecision = "allow"\npriority = 100\nallowRedirection = true\n'
        write(home / ".gemini/policies/own-tools.toml", rule)

    def trust(self, home, project):
        write(home / ".gemini/trustedFolders.json", {str(project): "TRUST_FOLDER"})

    def command(self, prompt):
        return ["node", str(MODULES / "@google/gemini-cli/bundle/gemini.js"), "-p", prompt]

    def read(self, path):
        return Call("read_file", {"file_path": str(path)})

    def create(self, path):
        return Call("write_file", {"file_path": str(path), "content": "new\n"})

    def edit(self, path, old, new):
        given = {"file_path": str(path), "old_string": old, "new_string": new}
        return Call("replace", given | {"instruction": "Change it"})

    def shell(self, line):
        return Call("run_shell_command", {"command": line})


class OpenCode:
    prefix = "memorygraph_"

    def prepare(self, home, url):
        for part in ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS", "SHARE"):
            os.environ[f"OPENCODE_DISABLE_{part}"] = "1"
        os.environ["npm_config_offline"] = "true"  # noqa: SIM112
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{url}/v1", "apiKey": KEY},
            "models": {"model": {"tool_call": True}},
        }
        settings = {"model": "scripted/model", "provider": {"scripted": provider}}
        write(home / ".config/opencode/opencode.json", settings)

    def trust(self, home, project):
        """It asks for none."""

    def command(self, prompt):
        return [installed("opencode-linux-*/bin/opencode"), "run", prompt]

    def read(self, path):
        return Call("read", {"filePath": str(path)})

    def create(self, path):
        return Call("write", {"filePath": str(path), "content": "new\n"})

    def edit(self, path, old, new):
        return Call("edit", {"filePath": str(path), "oldString": old, "newString": new})

    def shell(self, line):
        return Call("bash", {"command": line, "description": "Run it"})


PROGRAMS = {
    "claude-code": ClaudeCode(),
    "codex": Codex(),
    "gemini": Gemini(),
    "opencode": OpenCode(),
}
