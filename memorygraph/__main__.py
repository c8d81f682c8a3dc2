"""The `memorygraph` command."""

import sys


def main() -> None:
    # Hooks and the MCP server must start at once, so they do not go through the usual parser.
    if sys.argv[1:2] == ["hook"] and sys.argv[2:] != ["--help"]:
        from memorygraph.interfaces import hook

        hook.main()
        return
    from memorygraph.interfaces import starting

    if (config := starting.server_settings(sys.argv[1:])) is not None:
        starting.serve(config)
        return
    from memorygraph.interfaces import cli

    cli.main()


if __name__ == "__main__":
    main()
