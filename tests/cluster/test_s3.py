"""Commits and look-ups against a real S3 server."""

import http.client
import json
import random
import signal
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

import psutil
import pyarrow.parquet as pq
import pytest
from servers.processes import HOST
from servers.s3 import BUCKET

from cooc.errors import CoocError
from cooc.store.in_place import files_among
from cooc.store.output import Output
from cooc.store.s3 import S3Path
from tests.harness import BIN, launch, run, write
from tests.store.test_output import fill, label_of, produce

pytestmark = pytest.mark.cluster


class Relay(BaseHTTPRequestHandler):
    """Passes requests on to the server. It notes them, and answers one with an error, before or after passing it on."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        while "Transfer-Encoding" in self.headers:
            size = int(self.rfile.readline(), 16)
            body += self.rfile.read(size + 2)[:size]
            if not size:
                del self.headers["Transfer-Encoding"]
        changes = self.command not in ("GET", "HEAD")
        fails = changes and next(self.server.changes) == self.server.failing
        status, headers, content = 500, [("Content-Length", "0")], b""
        if not fails or self.server.arrives_anyway:
            upstream = http.client.HTTPConnection(HOST, self.server.upstream_port)
            upstream.request(self.command, self.path, body, dict(self.headers))
            answer = upstream.getresponse()
            passed = answer.status, answer.getheaders(), answer.read()
            status, headers, content = (status, headers, content) if fails else passed
        self.server.seen.append((self.command, dict(self.headers), len(content), fails))
        self.send_response_only(status)
        for name, value in headers:
            if name.lower() != "transfer-encoding" and (name.lower() != "content-length" or self.command == "HEAD"):
                self.send_header(name, value)
        if self.command != "HEAD":
            self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = relay


@pytest.fixture
def relay(s3):
    with ThreadingHTTPServer((HOST, 0), Relay) as server:
        server.upstream_port, server.url = s3.port, f"http://{HOST}:{server.server_port}"
        server.seen, server.changes, server.failing, server.arrives_anyway = [], count(), None, False
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def out(s3, tmp_path):
    return S3Path(f"s3://{BUCKET}/{tmp_path.name}/out", s3.client())


def as_other_readers_see(s3, table):
    return pq.read_table(table.uri.removeprefix("s3://"), filesystem=s3.client())


def test_overwriting_copies_nothing_and_leaves_no_stale_part(s3, relay, out):
    relayed = S3Path(out.uri, s3.client(relay.url))
    produce(relayed, "old", overwrite=False)
    with pytest.raises(CoocError, match="Pass `overwrite=True`"):
        produce(relayed, "new", overwrite=False)
    produce(relayed, "new")
    assert as_other_readers_see(s3, out / "table").to_pylist() == [{"label": label_of(out)}] == [{"label": "new"}]
    assert len(list(files_among(out.entries()))) == 2
    assert relay.seen
    assert not any("x-amz-copy-source" in map(str.lower, headers) for _, headers, *_ in relay.seen)


@pytest.mark.parametrize("arrives_anyway", [False, True])
def test_whichever_request_fails_one_output_is_whole(s3, relay, out, arrives_anyway):
    labels, relay.arrives_anyway = set(), arrives_anyway
    for relay.failing in count():
        produce(out, "old")
        relay.changes, relay.seen, notices = count(), [], []
        with (
            suppress(OSError, CoocError),
            Output(S3Path(out.uri, s3.client(relay.url)), "counts", True, [], notices.append).draft() as draft,
        ):
            fill(draft, "new")
        labels.add(label_of(out))
        assert as_other_readers_see(s3, out / "table").num_rows == 1 or "stale" in "".join(notices).lower()
        if not any(failed for *_, failed in relay.seen):
            break
    assert labels == {"old", "new"}


def test_of_two_writers_the_first_to_finish_wins(s3, out):
    with pytest.raises(CoocError, match="gave way"), Output(out, "counts", True, [], print).draft() as draft:
        fill(draft, "slow")
        produce(out, "quick")
    assert as_other_readers_see(s3, out / "table").to_pylist() == [{"label": label_of(out)}] == [{"label": "quick"}]


def test_writers_that_finish_at_once_do_not_mix(s3, out):
    def race(label, together):
        with suppress(CoocError), Output(out, "counts", True, [], print).draft() as draft:
            fill(draft, label)
            together.wait()

    for _ in range(8):
        produce(out, "old")
        together = threading.Barrier(2, timeout=60)
        writers = [threading.Thread(target=race, args=(label, together)) for label in "ab"]
        for writer in writers:
            writer.start()
        for writer in writers:
            writer.join()
        assert as_other_readers_see(s3, out / "table").to_pylist() == [{"label": label_of(out)}]


@pytest.mark.parametrize("engine", ["--engine=process", "--engine=spark"])
def test_a_killed_driver_and_then_a_look_up_without_a_jvm(s3, relay, out, tmp_path, engine):
    rng = random.Random(0)
    text = "".join(" ".join(f"w{rng.randrange(9000)}" for _ in range(500)) + "\n" for _ in range(2000))
    (out.parent / "corpus/a.txt").write_bytes(text.encode())
    counting = (BIN / "cooc", "count", out.parent / "corp*", "--all-pairs", "--out", out, "--overwrite")
    produce(out, "old")
    process = launch(*counting, engine, cwd=tmp_path, env=s3.environment())
    while not (out / "words").exists():
        assert process.poll() is None, process.communicate()
    family = psutil.Process(process.pid).children(recursive=True)
    process.send_signal(signal.SIGKILL)
    psutil.wait_procs(family, timeout=20)
    assert label_of(out) == "old"

    outcome = run(*counting, engine, cwd=tmp_path, env=s3.environment())
    assert outcome.code == 0, outcome.err
    files = json.loads((out / "manifest.json").read_bytes())["files"]
    assert {file.uri for file in files_among(out.entries())} == {
        (out / path).uri for path in ("manifest.json", *(file["path"] for file in files))
    }

    assert (
        run(BIN / "cooc", "count", write(tmp_path / "a.txt", text), "--all-pairs", "--out=local", cwd=tmp_path).code
        == 0
    )
    no_java = s3.environment(relay.url) | {"JAVA_HOME": "/none"}
    for command, *words in (("top", "w1000"), ("pair", "w1000", "w77")):
        remote, expected = (
            run(BIN / "cooc", command, counts, *words, cwd=tmp_path, env=no_java) for counts in (out, "local")
        )
        assert (remote.code, remote.out) == (0, expected.out), remote.err
    assert 0 < sum(size for _, _, size, _ in relay.seen) < 0.6 * sum(file["size"] for file in files)
