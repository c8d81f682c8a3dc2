"""Windows of release 1.0 run this module, and expect the process that they start to stay."""

from memorygraph.daemon import server
from memorygraph.interfaces.daemon import answer_mcp


def main() -> None:
    server.main(answer_mcp, announce=lambda: None)


if __name__ == "__main__":
    main()
