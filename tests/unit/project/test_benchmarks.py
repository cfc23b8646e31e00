"""The benchmarks leave out no command and no endpoint."""

import re

import click

from benchmarks import operation_list as listed
from kosgraph.service.cli import kosgraph as command_line
from kosgraph.service.http.app import _PARTS

OPERATIONS = listed.QUESTIONS + listed.WRITES


def commands(group, *words):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        if isinstance(command, click.Group):
            yield from commands(command, *words, name)
        else:
            yield " ".join((*words, name))


def test_every_command_is_timed():
    lines = [*listed.LOADS, *listed.CHANGES, *listed.SERVER, *(one.command for one in OPERATIONS)]
    missing = [
        command
        for command in commands(command_line)
        if not any(f"{line} ".startswith(f"{command} ") for line in lines)
    ]
    assert missing == ["serve", "mcp"]  # which answer requests


def test_every_endpoint_is_timed():
    requests = [one.request.replace("FORM", "POST") for one in OPERATIONS]
    routes = [
        re.sub(r"\{.*?\}", "[^/]+", f"{method} {route.path}")
        for part in _PARTS
        for route in part.router.routes
        for method in route.methods
    ]
    assert len(routes) > 60
    assert [r for r in routes if not any(re.fullmatch(r, request) for request in requests)] == []
