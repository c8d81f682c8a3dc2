"""Replaces credentials and private text, in a text, in JSON data or in a record."""

import re
from typing import Any, TypeVar

from pydantic import BaseModel

from memorygraph.models.records import Memory, title_from
from memorygraph.models.tending import Selection
from memorygraph.secrets import named, shapes
from memorygraph.secrets.shapes import Secret

MARK = "[REDACTED]"
PRIVATE = "private text"

Model = TypeVar("Model", bound=BaseModel)

_PRIVATE_TAG = re.compile(r"<(/?)private(?:\s[^<>]{0,200})?>", re.IGNORECASE)
# The fields of records and requests that hold people's text. Others hold ids, paths and digests.
_TEXT_FIELDS = frozenset(
    """title content summary tags add_tags context section languages frameworks technologies
    additional_metadata""".split()
)
_PATH_FIELDS = ("files_involved", "file_digests")


class Redactor:
    """Redacts, and lists in `kinds` what it has found. Private text goes whatever is chosen."""

    def __init__(self, *, credentials: bool = True) -> None:
        self._credentials = credentials
        self.kinds: list[str] = []

    def text(self, text: str) -> str:
        text = self._replaced(text, _private(text))
        return self._replaced(text, credentials_in(text)) if self._credentials else text

    def data(self, value: Any) -> Any:
        """Redact every text in JSON data."""
        if isinstance(value, dict):
            return {self.text(key): self._entry(key, item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.data(item) for item in value]
        return self.text(value) if isinstance(value, str) else value

    def model(self, given: Model) -> Model:
        """Redact the text of a record or a request, and of all records in it."""
        update = {}
        for name, value in given:
            # A selection's tags choose memories, and are not stored.
            is_filter = isinstance(given, Selection) and name == "tags"
            if value and not is_filter and (clean := self._field(name, value)) != value:
                update[name] = clean
        if "tags" in update:
            update["tags"] = [tag.lower() for tag in update["tags"]]
        if isinstance(given, Memory) and "content" in update:
            # A title that was cut from the content may end in the middle of a secret.
            update |= {"title": title_from(update["content"])} if given.has_derived_title else {}
        return given.model_copy(update=update) if update else given

    def _field(self, name: str, value: Any) -> Any:
        if isinstance(value, BaseModel):
            return self.model(value)
        if isinstance(value, list) and isinstance(value[0], BaseModel):
            return [self.model(item) for item in value]
        if name in _PATH_FIELDS:
            return Redactor(credentials=False).data(value)
        if name in ("tags", "add_tags") and (spans := _private(joined := ",".join(value))):
            # Tags that came as one text were split at its commas, also within private text.
            value = self._replaced(joined, spans).split(",")
        return self.data(value) if name in _TEXT_FIELDS else value

    def _entry(self, key: str, value: Any) -> Any:
        kind = named.kind_of_entry(key, value) if isinstance(value, str) else None
        if kind and self._credentials:
            return self._replaced(value, [Secret(0, len(value), kind)])
        return self.data(value)

    def _replaced(self, text: str, secrets: list[Secret]) -> str:
        """Secrets that overlap become one mark."""
        parts, done = [], 0
        for secret in sorted(secrets, key=lambda secret: secret.start):
            if secret.start >= done:
                parts += [text[done : secret.start], MARK]
                if secret.kind not in self.kinds:
                    self.kinds.append(secret.kind)
            done = max(done, secret.end)
        return "".join([*parts, text[done:]])


def redacted(text: str) -> str:
    """Redact a text that is about to be cut, or that goes anywhere but to the store."""
    return Redactor().text(text)


def without_private(text: str) -> str:
    return Redactor(credentials=False).text(text)


def has_secret_title(memory: Memory) -> bool:
    """A shared file is named after its memory's title, and then has the secret in its name too."""
    return Redactor().model(memory).title != memory.title


def credentials_in(text: str) -> list[Secret]:
    # Text that was copied from a web page has no-break spaces.
    text = text.replace("\xa0", " ")
    return [*shapes.find(text), *named.find(text)]


def _private(text: str) -> list[Secret]:
    """A tag that is never closed hides the rest of the text, if a word follows it at once.

    Other lone tags hide nothing, since the logs of macOS and the code of shaders are full of them.
    """
    found, opened = [], []
    for tag in _PRIVATE_TAG.finditer(text):
        if not tag[1]:
            opened.append(tag)
        elif opened:
            found.append(Secret(opened.pop().start(), tag.end(), PRIVATE))
    for tag in opened:
        if text[tag.end() : tag.end() + 1].isalnum():
            found.append(Secret(tag.start(), len(text), PRIVATE))
    return found
