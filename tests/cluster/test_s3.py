"""Commits and look-ups against a real S3 server."""

import bz2
import http.client
import json
import random
import signal
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qs, unquote, urlsplit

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
        if not self.is_allowed():
            status = 403
        elif not fails or self.server.arrives_anyway:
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

    def is_allowed(self):
        """As a policy does that grants the objects below one prefix, and the listing of those."""
        address = urlsplit(self.path)
        key = unquote(address.path).removeprefix(f"/{BUCKET}").removeprefix("/")
        query = parse_qs(address.query, keep_blank_values=True)
        return "delete" in query or (key or query.get("prefix", [""])[0]).startswith(self.server.allowed_prefix)

    def log_message(self, *_):
        pass

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = relay


@pytest.fixture
def relay(s3):
    with ThreadingHTTPServer((HOST, 0), Relay) as server:
        server.upstream_port, server.url = s3.port, f"http://{HOST}:{server.server_port}"
        server.seen, server.changes, server.failing, server.arrives_anyway = [], count(), None, False
        server.allowed_prefix = ""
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


@pytest.mark.parametrize("granted", ["team/", "team/total/"])
def test_a_total_is_kept_with_rights_to_its_prefix_alone(s3, relay, tmp_path, granted):
    relay.allowed_prefix = f"{tmp_path.name}/{granted}"
    total = f"s3://{BUCKET}/{tmp_path.name}/team/total"

    def cooc(*arguments):
        outcome = run(BIN / "cooc", *arguments, cwd=tmp_path, env=s3.environment(relay.url))
        assert outcome.code == 0, outcome.err
        return outcome.out

    for day, out in (("milk", total), ("sugar", "day")):
        text = write(tmp_path / f"{day}.txt", f"tea {day}")
        cooc("count", text, "--all-pairs", "--min-count=1", "--group-by=file", "--out", out)
    cooc("merge", total, "day", "--out", total, "--overwrite")
    assert sorted(row["y"] for row in json.loads(cooc("top", total, "tea", "--format=json"))) == ["milk", "sugar"]
    assert as_other_readers_see(s3, S3Path(f"{total}/group_span_pairs", s3.client())).num_rows == 2


def test_a_bzip2_file_is_cut_and_counted(s3, out, tmp_path):
    rng = random.Random(0)
    text = "".join(" ".join(f"w{rng.randrange(900)}" for _ in range(100)) + "\n" for _ in range(1500))
    (out / "a.txt.bz2").write_bytes(bz2.compress(text.encode(), 1))
    counting = ("count", out / "a.txt.bz2", "--all-pairs", "--spans=2", "--partitions=3", "--json", "--out=counts")
    outcome = run(BIN / "cooc", *counting, cwd=tmp_path, env=s3.environment())
    assert outcome.code == 0, outcome.err
    assert json.loads(outcome.out)["totals"]["tokens"] == 150_000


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
