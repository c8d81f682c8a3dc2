"""Tells quickly whether a commit is in the history of a checkout."""

from pathlib import Path

from memorygraph.repository.git import Git

MAX_COMMITS = 20_000

# For each checkout: the commit at which it was last looked at, and the latest hashes up to there.
_known: dict[Path, tuple[str, frozenset[str]]] = {}


def latest_hashes(git: Git) -> frozenset[str]:
    """The current commit and its latest ancestors. An older one may be missing."""
    head = git.head.commit
    known_at, hashes = _known.get(git.root, ("", frozenset()))
    if head == known_at:
        return hashes
    if git.commits_among([known_at]):
        # Git marks with "<" what the earlier commit had alone, and with ">" what is new.
        marked = git.text("rev-list", "--left-right", f"{known_at}...{head}", "--").split()
        hashes -= {each[1:] for each in marked if each.startswith("<")}
        hashes |= {each[1:] for each in marked if each.startswith(">")}
    else:
        hashes = frozenset(git.text("rev-list", f"-{MAX_COMMITS}", head, "--").split())
    _known[git.root] = head, hashes
    return hashes
