import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from cooc.lists.benchmarks import fetch
from cooc.lists.benchmarks.sources import Dataset, Download, known_datasets
from tests.harness import write

CONTENT = b"cat,dog,1\n" * 100


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        behaviour = self.path.split("/")[1]
        self.send_response(404 if behaviour == "missing" else 200)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write({"wrong": CONTENT.upper(), "dropped": CONTENT[:50]}.get(behaviour, CONTENT))

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        server.url = f"http://127.0.0.1:{server.server_port}"
        pets = Download("pets.csv", hashlib.sha256(CONTENT).hexdigest(), f"{server.url}/good/pets.csv")
        sets = {"pets": Dataset("pets", "the tests", "free", [pets]), "toefl": known_datasets()["toefl"]}
        monkeypatch.setattr(fetch, "known_datasets", lambda: sets)
        yield server
        server.shutdown()


def test_fetching_names_authors_terms_and_whom_to_ask(cooc, server):
    said = cooc("fetch", "--out", "sets").out
    assert Path("sets/pets/pets.csv").read_bytes() == CONTENT
    assert "by the tests. Terms: free" in said
    assert "Ask the LSA group" in said
    cooc("fetch", "--out", "sets", "--mirror", f"{server.url}/missing")  # what is there is kept


@pytest.mark.parametrize(
    ("behaviour", "message"), [("wrong", "wrong checksum"), ("dropped", "connection dropped"), ("missing", "refused")]
)
def test_a_failed_download_leaves_no_file(cooc, server, behaviour, message):
    Path("sets/pets").mkdir(parents=True)
    assert message in cooc.refuses("fetch", "--out", "sets", "--mirror", f"{server.url}/{behaviour}")


def test_offline(cooc, server):
    server.shutdown()
    server.server_close()
    Path("sets/pets").mkdir(parents=True)
    assert "offline" in cooc.refuses("fetch", "--out", "sets")


def test_a_users_own_file_is_not_replaced(cooc, server):
    write("sets/pets/pets.csv", "mine")
    assert "differs" in cooc.refuses("fetch", "--out", "sets")


def test_checksums_match_the_public_files_and_restricted_sets_have_no_address(data):
    sets = known_datasets()
    assert [name for name, dataset in sets.items() if not dataset.downloads] == ["toefl", "esl"]
    for dataset in sets.values():
        for download in dataset.downloads:
            assert (
                hashlib.sha256((data / "benchmarks" / dataset.name / download.path).read_bytes()).hexdigest()
                == download.sha256
            )
