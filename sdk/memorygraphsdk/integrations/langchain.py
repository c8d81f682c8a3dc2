"""A conversation's history, in the shape of LangChain's former memory classes."""

from typing import Any

from memorygraphsdk.client import MemoryGraphClient
from memorygraphsdk.shelf import Chat


class MemoryGraphMemory:
    def __init__(
        self,
        api_key: str | None = None,
        api_url: str | None = None,
        session_id: str = "default",
        memory_key: str = "history",
        return_messages: bool = False,
        input_key: str = "input",
        output_key: str = "output",
    ) -> None:
        self.client = MemoryGraphClient(api_key, api_url)
        self.session_id, self.memory_key, self.return_messages = (
            session_id,
            memory_key,
            return_messages,
        )
        self.input_key, self.output_key = input_key, output_key
        self._chat = Chat(self.client, f"session:{session_id}")

    @property
    def memory_variables(self) -> list[str]:
        return [self.memory_key]

    def load_memory_variables(self, inputs: dict[str, Any]) -> dict[str, Any]:
        turns = [(role in ("ai", "assistant"), entry.text) for role, entry in self._chat.turns()]
        if not self.return_messages:
            return {
                self.memory_key: "\n".join(
                    f"{'AI' if ai else 'Human'}: {text}" for ai, text in turns
                )
            }
        from langchain_core.messages import AIMessage, HumanMessage

        return {self.memory_key: [(AIMessage if ai else HumanMessage)(text) for ai, text in turns]}

    def save_context(self, inputs: dict[str, Any], outputs: dict[str, Any]) -> None:
        for role, said in (
            ("human", inputs.get(self.input_key)),
            ("ai", outputs.get(self.output_key)),
        ):
            if said is not None:
                self._chat.add(role, str(said))

    def clear(self) -> None:
        self._chat.clear()
