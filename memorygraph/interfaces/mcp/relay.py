"""The daemon's end of MCP for one connection. It imports the SDK only if a window needs it."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from memorygraph.interfaces.mcp.quick import VERSION, part

if TYPE_CHECKING:
    from memorygraph.interfaces.mcp.session import Session


class Relay:
    """Keeps its session for as long as the requests are of one kind."""

    def __init__(self) -> None:
        self._session: Session | None = None
        self._kind: object = None

    def answer(
        self, relayed: Mapping[str, Any], call: Callable[[str, Mapping[str, Any]], str]
    ) -> str:
        from memorygraph.interfaces.mcp import server, session

        profile, handshake, request = relayed["profile"], relayed["handshake"], relayed["request"]
        # A session's first request settles which revision of the protocol it speaks.
        version = part(request, "params", "_meta").get(VERSION)
        kind = (profile, handshake, request["method"], version)
        if not self._session or kind != self._kind:
            self.close()
            self._session = session.Session(server.build(profile, self._call_tool), handshake)
            self._kind = kind
        self._call = call
        return self._session.answer(request)

    def close(self) -> None:
        if self._session:
            self._session.close()
            self._session = None

    async def _call_tool(self, _: object, tool: str, arguments: Mapping[str, Any]) -> str:
        return self._call(tool, arguments)
