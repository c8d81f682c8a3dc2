"""Git repositories for the tests of imports."""

import os
import subprocess

AUTHOR = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")


def git(folder, *arguments, date=None, landed=None, check=True):
    dates = {"GIT_AUTHOR_DATE": f"{date}T12:00:00Z"} if date else {}
    dates |= {"GIT_COMMITTER_DATE": f"{landed}T12:00:00Z"} if landed else {}
    command = ["git", *AUTHOR, "-C", str(folder), *map(str, arguments)]
    done = subprocess.run(command, env=os.environ | dates, capture_output=True, text=True)
    assert done.returncode == 0 or not check, done.stderr
    return done.stdout


def write(folder, texts, **options):
    """Write files. One whose text is None is removed."""
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if text is None:
            (folder / name).unlink()
        else:
            (folder / name).write_text(text, **{"encoding": "utf-8"} | options)
    return folder


def commit(folder, date=None):
    git(folder, "add", "--all")
    git(folder, "commit", "--allow-empty", "--message", "Change", date=date)


def change(folder, message, files=("pool.py",), day="2024-01-01", author=None):
    """Add a line to each file, commit that with both dates on the day, and give the hash."""
    for name in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("a", encoding="utf-8") as file:
            file.write(f"{message.splitlines()[0]}\n")
    git(folder, "add", "--all")
    by = ["--author", author] if author else []
    git(folder, "commit", "--allow-empty", "--message", message, *by, date=day, landed=day)
    return git(folder, "rev-parse", "HEAD").strip()


def repository(folder, texts=None, **options):
    folder.mkdir(parents=True, exist_ok=True)
    git(folder, "init", "--initial-branch", "main")
    return write(folder, texts or {}, **options)


def standing(agent):
    """By title, the text of each memory that is not retired."""
    memories = agent.everything()["memories"]
    found = {m["title"]: m["content"] for m in memories if not m["valid_until"]}
    assert len(found) == sum(not memory["valid_until"] for memory in memories)
    return found


def titled(agent, title):
    (memory,) = [m for m in agent.everything()["memories"] if m["title"] == title]
    return memory
