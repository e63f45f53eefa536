"""Writes `commands.md` from the commands' own help. A test fails when it is out of date.

python docs/make_reference.py
"""

from pathlib import Path

import typer

from forecastlog.cli.app import root_command

PAGE = Path(__file__).with_name("commands.md")
INTRODUCTION = "# Commands\n\nThis is each command's `--help`, collected by `make_reference.py`.\n"


def sections(command, name, parent=None):
    context = typer.Context(command, parent, name, terminal_width=80, **command.context_settings)
    yield f"## {context.command_path}\n\n```text\n{command.get_help(context)}\n```\n"
    for child in command.list_commands(context) if hasattr(command, "get_command") else ():
        yield from sections(command.get_command(context, child), child, context)


def reference():
    return "\n".join([INTRODUCTION, *sections(root_command(), "fl")])


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
