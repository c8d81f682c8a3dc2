"""What has happened in an agent's client, told in the same way for every client."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["start", "prompt", "file", "command", "compact", "stop", "end"]


@dataclass(frozen=True)
class Event:
    """`start` opens a conversation, `stop` ends one of its turns, and `end` closes it."""

    kind: Kind
    client: str
    folder: str
    conversation: str = ""
    # The subagent that it happened in, if any.
    agent: str = ""
    # On a `start`: the client has dropped what the conversation was told before.
    is_after_compaction: bool = False
    # The prompt, the command's output, the compaction's summary or the agent's last message.
    text: str = ""
    command: str = ""
    has_failed: bool = False
    files: tuple[str, ...] = ()
    is_edit: bool = False
    # On a `stop`: a hook asked for the turn that ends here, so no further one can be asked for.
    is_extra_turn: bool = False
