import subprocess
import sys


def test_help_imports_nothing_heavy():
    code = """
import sys
from kosgraph.service.cli import kosgraph
kosgraph(["--help"], standalone_mode=False)
sys.exit(" ".join({"numpy", "neo4j", "rich"} & set(sys.modules)) or 0)
"""
    subprocess.run([sys.executable, "-c", code], check=True, stdout=subprocess.DEVNULL)


def test_mcp_names_its_extra(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp.server.mcpserver", None)
    assert "pip install '.[mcp]'" in cli.error("mcp")
