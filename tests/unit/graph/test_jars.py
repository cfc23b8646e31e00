import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from kosgraph import DatabaseError
from kosgraph.graph.server.jars import Jar, fetch


class Mirror(SimpleHTTPRequestHandler):
    def copyfile(self, source, outputfile):
        outputfile.write(source.read()[: 3 if "cut" in self.path else None])

    def log_message(self, *_):
        pass


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Puts a jar into a Maven mirror on loopback, and returns its pin."""

    def publish(artifact, content):
        folder = tmp_path / "mirror/org/example" / artifact / "1"
        folder.mkdir(parents=True)
        (folder / f"{artifact}-1.jar").write_bytes(content)
        return Jar(hashlib.sha256(b"a good jar").hexdigest(), "org.example", artifact, "1")

    handler = partial(Mirror, directory=tmp_path / "mirror")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("KOSGRAPH_MAVEN_MIRROR", f"http://127.0.0.1:{server.server_port}/")
        yield publish
        server.shutdown()


def test_a_corrupt_jar_is_fetched_again(publish, tmp_path):
    jar = publish("good", b"a good jar")
    file = fetch([jar], tmp_path / "jars") / jar.file_name
    file.write_bytes(b"rotten")
    fetch([jar], tmp_path / "jars")
    assert file.read_bytes() == b"a good jar"


def test_failed_downloads_leave_nothing(publish, tmp_path):
    absent = Jar("0", "org.example", "absent", "1")
    for jar, message in [
        (publish("forged", b"another jar"), "is damaged"),
        (publish("cut", b"a good jar"), "Could not download"),
        (absent, "lacks it"),
    ]:
        with pytest.raises(DatabaseError, match=message):
            fetch([jar], tmp_path / "jars")
    assert not list((tmp_path / "jars").rglob("*.jar"))
