"""The executables. With no arguments they speak to a GUI, so only commands import click."""

import sys


def main() -> None:
    """Run `hanxin`."""
    from engine.commands.group import hanxin

    hanxin(sys.argv[1:], prog_name="hanxin")
