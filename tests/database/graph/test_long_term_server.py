"""The integration tests again, against Neo4j 5.26 LTS, in a database that others use too."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

import neo4j
import pytest

from kosgraph.graph.home import jars_folder

pytestmark = [
    pytest.mark.slow,
    pytest.mark.timeout(2400),
    pytest.mark.skipif(not shutil.which("mvn"), reason="needs Maven and Java 17 or 21"),
]

VERSION = "5.26.30"
PASSWORD = "a-scratch-password"
POM = f"""<project><modelVersion>4.0.0</modelVersion>
<groupId>scratch</groupId><artifactId>scratch</artifactId><version>1</version>
<dependencies><dependency>
<groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{VERSION}</version>
</dependency></dependencies></project>"""
OPENS = [
    f"--add-opens=java.base/{name}=ALL-UNNAMED" for name in ("java.nio", "java.io", "sun.nio.ch")
]
THEIRS = """
CREATE (d:Document {owner: 'them', id: 'a', text: 'gold'})
CREATE (:Term {owner: 'them', text: 'gold', lang: 'en'})-[:OCCURS_IN]->(d)
CREATE (:Term {owner: 'them', corpus: 'theirs', text: 'unused', lang: 'en'})
CREATE (c:Concept {owner: 'them', uri: 'http://example.org/demo/gold'})<-[:ABOUT]-(d)
CREATE (:Label {owner: 'them', text: 'gold'})-[:NAMES]->(c)
CREATE (:Corpus {owner: 'them', name: 'demo'})<-[:IN_CORPUS]-(d)
CREATE (:Vocabulary {owner: 'them', name: 'demo'}), (:Space {owner: 'them', name: 'demo-en'})
"""
THEIR_STATE = """
MATCH (n {owner: 'them'}) RETURN labels(n), properties(n), COUNT { (n)--() } ORDER BY elementId(n)
"""


@pytest.fixture(scope="module")
def class_path():
    folder = jars_folder() / VERSION
    if not (folder / "complete").exists():
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "pom.xml").write_text(POM)
        options = ["-DincludeScope=runtime", "-DoutputDirectory=.", "-Dmdep.prependGroupId=true"]
        subprocess.run(
            ["mvn", "-B", "-q", "dependency:copy-dependencies", *options], cwd=folder, check=True
        )
        (folder / "complete").touch()
    return str(folder / "*")


@pytest.fixture
def server(class_path, tmp_path):
    """A driver for it, and its port. It has the private server's settings, but those it lacks."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = files("kosgraph.graph.server").joinpath("neo4j.conf").read_text()
    settings = re.sub(r".*(fleet|default_language).*", "", settings)
    (tmp_path / "conf").mkdir()
    (tmp_path / "conf/neo4j.conf").write_text(
        settings.format(port=port, store="data", page_cache_mb=512)
    )
    java = ["java", "-cp", class_path, "-Xmx2g", *OPENS]
    places = {**os.environ, "NEO4J_HOME": str(tmp_path), "NEO4J_CONF": str(tmp_path / "conf")}
    admin = [*java, "org.neo4j.cli.AdminTool", "dbms", "set-initial-password", PASSWORD]
    subprocess.run(admin, env=places, check=True)
    folders = [f"--home-dir={tmp_path}", f"--config-dir={tmp_path / 'conf'}"]
    jvm = subprocess.Popen([*java, "org.neo4j.server.CommunityEntryPoint", *folders], env=places)
    try:
        with neo4j.GraphDatabase.driver(
            f"bolt://127.0.0.1:{port}", auth=("neo4j", PASSWORD)
        ) as driver:
            while jvm.poll() is None:
                with suppress(neo4j.exceptions.DriverError, neo4j.exceptions.Neo4jError):
                    with driver.session() as session:
                        session.run("RETURN 1").consume()
                    break
                time.sleep(0.5)
            yield driver, port
    finally:
        jvm.terminate()
        jvm.wait()


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_the_suite_passes_and_spares_other_peoples_nodes(server, scheme):
    driver, port = server
    driver.execute_query(THEIRS)
    before = driver.execute_query(THEIR_STATE).records
    address = {
        "KOSGRAPH_TEST_NEO4J_URI": f"{scheme}://127.0.0.1:{port}",
        "KOSGRAPH_TEST_NEO4J_PASSWORD": PASSWORD,
    }
    suite = [sys.executable, "-m", "pytest", "-q", "--tb=short", "-m", "not slow and not private"]
    run = subprocess.run(suite, cwd=Path(__file__).parents[3], env=os.environ | address)
    assert run.returncode == 0
    assert driver.execute_query("MATCH (k:Kosgraph) RETURN k.commits").records[0][0] > 100
    assert driver.execute_query(THEIR_STATE).records == before
