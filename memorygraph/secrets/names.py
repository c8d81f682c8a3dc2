"""Tells whether a name, such as DB_PASSWORD or tokenUrl, is that of a credential."""

import re
from functools import lru_cache
from typing import NamedTuple

PASSWORD = "a password"
TOKEN = "a token"
KEY = "a key"
SECRET = "a secret"

# Every name of a credential has one of these in it.
HINT = re.compile(r"pass|pwd|pw\b|secret|token|key|cred|auth|bearer|\b(?:pat|sig)\b|_pat\b")

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
# Names are often written together, as in PGPASSWORD, so a word counts by its ending.
_ENDINGS = {
    PASSWORD: re.compile(r"pass(?:word|wd|phrase|code)$|^(?:require|store|key|ssh|db)pass$"),
    TOKEN: re.compile(r"token$|^bearer$"),
    SECRET: re.compile(r"secret$"),
    KEY: re.compile(r"(?:api|access|secret|private|auth)key$"),
}
# By themselves, these are also a shell's folder, a test's result and a setting.
_ABBREVIATIONS = ("pass", "pwd", "pw")
_VAGUE = {"auth": TOKEN, "pat": TOKEN, "sig": TOKEN, "credential": SECRET, "credentials": SECRET}
_SECRET_KEYS = frozenset(
    """api access secret private signing encryption license licence master auth account client app
    subscription deploy service admin shared hmac""".split()
)
# A key or a token of these kinds opens nothing.
_HARMLESS = frozenset(
    """primary foreign sort partition cache public pub hash range row idempotency object s3 map
    unique group join index lookup routing host message meta config property translation storage
    unexpected near next page continuation cancellation cancel eos bos pad unk
    sep cls mask start end stop design has is no use show hide""".split()
)
# After a credential's name, these still name that credential.
_VARIANTS = frozenset("prod production dev staging test live local ci value old new v key".split())
# After a credential's name, these name something about it.
_ATTRIBUTES = frozenset(
    """url uri endpoint file filename path dir type kind length len size count limit name id ids
    ttl expiry expires expiration timeout lifetime header field param prefix format algorithm alg
    version env var ref arn policy regex pattern hash digest error provider class
    stdin""".split()
)


class Name(NamedTuple):
    """The name of a credential. If it is not `sure`, it may as well name something else."""

    kind: str
    is_sure: bool


@lru_cache(maxsize=4096)
def read(name: str) -> Name | None:
    """Give what a name says, or None if it is no credential's."""
    words = [word.lower() for word in _WORD.findall(name) if not word.isdigit()]
    for position in reversed(range(len(words))):
        before, after = words[:position], words[position + 1 :]
        if found := _word(words[position], before, name.isupper()):
            if _ATTRIBUTES.intersection(after) or (before and before[-1] in _HARMLESS):
                return None
            if _VARIANTS.issuperset(after):
                return found
            return Name(found.kind, is_sure=False) if found.is_sure else None
    return None


def _word(word: str, before: list[str], is_variable: bool) -> Name | None:
    for kind, ending in _ENDINGS.items():
        if ending.search(word):
            return Name(kind, is_sure=True)
    if word in _ABBREVIATIONS:
        return Name(PASSWORD, is_sure=bool(before) and is_variable)
    if word in _VAGUE:
        return Name(_VAGUE[word], is_sure=False)
    if word == "key" and before and before[-1] in _SECRET_KEYS:
        return Name(KEY, is_sure=True)
    if word == "key" and before and is_variable:
        return Name(KEY, is_sure=False)
    return None
