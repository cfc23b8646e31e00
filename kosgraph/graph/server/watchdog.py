"""A small process that stops the private server when no client has used it for a while."""

import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from kosgraph.graph.server import PrivateServer, is_alive

_SECONDS_BETWEEN_LOOKS = 1.0


def watch(server: PrivateServer, jvm: psutil.Process, idle_seconds: float) -> None:
    def is_idle() -> bool:
        unused = time.time() - server.last_used.stat().st_mtime
        return unused > idle_seconds and not server.pinned.exists()

    while is_alive(jvm):
        if any(link.status == psutil.CONN_ESTABLISHED for link in jvm.net_connections("tcp")):
            server.last_used.touch()
        elif is_idle():
            with server.locked():
                if is_idle() and is_alive(jvm):
                    server.stop()
        time.sleep(_SECONDS_BETWEEN_LOOKS)


if __name__ == "__main__":
    home, pid, seconds = sys.argv[1:]
    with suppress(psutil.NoSuchProcess):
        java = psutil.Process(int(pid))
        try:
            watch(PrivateServer(Path(home)), java, float(seconds))
        except FileNotFoundError:  # the home was deleted
            java.terminate()
