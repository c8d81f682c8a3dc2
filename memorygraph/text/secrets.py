"""Finds plain credentials in text, by their well-known shapes."""

import re
from typing import Any

MARK = "[REDACTED]"

# Each needs no context, so that ordinary hashes and ids are never taken for a secret.
_SHAPES = {
    "a private key": r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
    r"(?:(?:(?!-----).)*+-----END [A-Z ]{0,50}-----|(?:(?:\s|\\n)++[\w+/=]{16,}+)++)",
    "an AWS key": r"\b(?:AKIA|ASIA)[0-9A-Z]{16}\b"
    r"|(?i:aws_secret_access_key[\"']? ?[=:] ?[\"']?)(?P<secret>[\w/+]{40})",
    "a GitHub token": r"\b(?:gh[pousr]_[A-Za-z0-9]{36,}|github_pat_\w{50,})",
    "a GitLab token": r"\bglpat-[\w-]{20,}",
    "a Slack token": r"\bxox[abeprs]-[\w-]{20,}|hooks\.slack\.com/services/(?P<secret>T[\w/]{30,})",
    "an API key": r"(?<![\w-])(?:sk-(?=[\w-]{0,200}?[0-9A-Z])[\w-]{32,}|[rs]k_(?:live|test)_\w{20,}"
    r"|AIza[\w-]{35}|npm_[A-Za-z0-9]{36}|pypi-AgE[\w-]{50,}|hf_[A-Za-z]{34}\b|mg_[A-Za-z0-9]{40,})",
    "a JSON web token": r"(?<![\w-])eyJ[\w-]{8,}+\.eyJ[\w-]{8,}+\.[\w-]{16,}",
    "a password in a URL": r"://[^\s:/@]{0,200}:(?![$<{\[*])(?P<secret>[^\s/]{1,200})@(?=[\w\[])",
}
_PATTERNS = {kind: re.compile(shape, re.DOTALL) for kind, shape in _SHAPES.items()}


def redacted(value: Any, kinds: list[str]) -> Any:
    """Give JSON data with its credentials replaced, and add to `kinds` what they were."""
    if isinstance(value, dict):
        return {key: redacted(item, kinds) for key, item in value.items()}
    if isinstance(value, list):
        return [redacted(item, kinds) for item in value]
    for kind, pattern in _PATTERNS.items() if isinstance(value, str) else ():
        value, count = pattern.subn(_without_secret, value)
        if count and kind not in kinds:
            kinds.append(kind)
    return value


def _without_secret(found: re.Match[str]) -> str:
    start, end = found.span(found.lastgroup or 0)
    return found.string[found.start() : start] + MARK + found.string[end : found.end()]
