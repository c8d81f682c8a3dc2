"""Keeps the names and addresses of people out of what is stored."""

import re
from collections import defaultdict
from collections.abc import Iterable

SOMEONE = "someone"

# Such as "Signed-off-by: ...", "Reported by: ..." and "Cc: ...".
_CREDIT_LINE = re.compile(
    r"^[ \t>*]{0,8}(?:[\w-]{1,40}[- ]by|cc|(?:co-?)?authors?|committer|reviewers?|reporter"
    r"|thanks(?:[- ]to)?|credits?):(.*)\n?",
    re.IGNORECASE | re.MULTILINE,
)
_ADDRESS = r"(?<![\w.+-])(?!git@)[\w.+-]{1,200}@(?:[\w-]{1,63}\.){1,8}[A-Za-z]{2,24}\b"
_NAME = r"[A-ZÀ-Þ][\w'.-]{1,30}(?: [A-ZÀ-Þ][\w'-]{1,30}){0,3}"
_NAME_AND_ADDRESS = re.compile(rf"(?:\b{_NAME} )?<{_ADDRESS}>|{_ADDRESS}")
_THANKED = re.compile(
    r"\b((?i:thanks(?: to|,)?|thank you,?|kudos to|courtesy of"
    r"|(?:reported|suggested|spotted|noticed|reviewed|contributed|pointed out|patch) by)\s)"
    rf"{_NAME}(?<!\.)(?:\sand\s{_NAME}(?<!\.))?"
)
# Elsewhere, a word after an at sign is more often a decorator or a package.
_HANDLE = re.compile(
    r"(\b(?:by|cc|thanks(?: to|,)?|thank you,?|per|a\.k\.a\.?)\s|\()@[\w-]++(?![/(]|\.\w)",
    re.IGNORECASE,
)
_HOME_FOLDER = re.compile(r"(?<![\w./-])(?:/home/|/Users/|[A-Z]:\\Users\\)[\w.-]+")
_WORD = re.compile(r"\w+")
# As in "@name", and in a maintainer's remark: "[name: reworded]".
_POSSIBLE_HANDLE = re.compile(r"(?<![\w`])@([\w-]++)(?![/(]|\.\w)|(?<=\[)([\w.-]+)(?=:)")
# A forge names a fork by its owner: "Closes #12 from name/branch".
_FORK = re.compile(r"(#\d+ from |\bof (?:https://)?git(?:hub|lab)\.com[:/])[\w.-]+(?=[/:])")
# As in "patch by name", "(name via name)" and "r=name".
_CREDITED_WORD = re.compile(
    r"(\b(?:by|via|from|thanks(?: to)?|cc) |\br=|\()([\w-]{4,39})(?![\w(-]|\.\w)"
)
# These stand for people in addresses, but for things in a sentence.
_NO_HANDLES = frozenset(
    """admin build code contact default email github gitlab hello info main mail noreply public
    release root runner server source support system test ubuntu unknown user work""".split()
)
_MAILBOX = re.compile(r"<(?:\d+\+)?([\w.-]+)@")


class People:
    """Those whom a repository names as authors, or credits in its messages."""

    def __init__(self, authors: Iterable[str], messages: Iterable[str]) -> None:
        credited = {name for message in messages for name in _CREDIT_LINE.findall(message)}
        everyone = {*authors, *credited}
        names = {person.partition("<")[0].strip(' \t"') for person in everyone}
        self._handles = names.union(*(_MAILBOX.findall(person) for person in everyone))
        self._by_first_word: dict[str, list[str]] = defaultdict(list)
        for name in sorted(names, key=len, reverse=True):
            # A name of one word, such as "root" or "Mark", is more often just that word.
            if " " in name and (first := _WORD.match(name)):
                self._by_first_word[first[0]].append(name)

    def removed_from(self, text: str) -> str:
        if "@" in text:
            text = _NAME_AND_ADDRESS.sub(SOMEONE, text)
            text = _HANDLE.sub(rf"\1{SOMEONE}", text)
        for word in sorted(self._by_first_word.keys() & _WORD.findall(text)):
            for name in self._by_first_word[word]:
                parts = name.split()
                if parts[-1] in text:
                    pattern = r"\s+".join(map(re.escape, parts))
                    text = re.sub(rf"\b{pattern}(?!\w)", SOMEONE, text)
        text = _POSSIBLE_HANDLE.sub(self._without_handle, text)
        text = _FORK.sub(rf"\1{SOMEONE}", text)
        text = _CREDITED_WORD.sub(self._without_credited, text)
        text = _THANKED.sub(rf"\1{SOMEONE}", text)
        return _HOME_FOLDER.sub("~", text)

    def _without_handle(self, found: re.Match[str]) -> str:
        return SOMEONE if (found[1] or found[2]) in self._handles else found[0]

    def _without_credited(self, found: re.Match[str]) -> str:
        is_handle = found[2] in self._handles and found[2].lower() not in _NO_HANDLES
        return found[1] + SOMEONE if is_handle else found[0]


def without_credits(body: str) -> str:
    return _CREDIT_LINE.sub("", body)
