"""Lists the commands in --help by their purpose, the everyday ones first."""

import click

# Enough for a command's whole first sentence.
SHORT_HELP = 100
GROUPS = {
    "Everyday": "store recall why list show edit retire reopen link unlink delete",
    "Keep the memory true": "review merge log undo tags projects forget",
    "Agents and files": "setup briefing hook import export ui shell",
    "Look after the store": "doctor backup restore repair compact reindex migrate stop",
    "Teams": "serve keys audit migrate-to-multitenant",
}


class Grouped(click.Group):
    """A command that is in no group comes last."""

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        left = {name: command for name, command in self.commands.items() if not command.hidden}
        for heading, names in [*GROUPS.items(), ("Other", " ".join(sorted(left)))]:
            listed = [name for name in names.split() if name in left]
            rows = [(name, left.pop(name).get_short_help_str(SHORT_HELP)) for name in listed]
            if rows:
                with formatter.section(heading):
                    formatter.write_dl(rows)
