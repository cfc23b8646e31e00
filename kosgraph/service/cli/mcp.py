"""`kosgraph mcp`."""

from contextlib import suppress

import click

from kosgraph.errors import InputError


@click.command()
def mcp() -> None:
    """Offer read-only search, subjects and concepts to an agent, by MCP on stdio.

    An MCP client starts this command. It needs the `mcp` extra.
    """
    try:
        from mcp.server.mcpserver import MCPServer  # noqa: F401
    except ImportError:
        raise InputError(
            "The MCP server needs an extra. In kosgraph's clone: pip install '.[mcp]'"
        ) from None
    from kosgraph.service.mcp.server import serve

    with suppress(KeyboardInterrupt):
        serve()
