"""The manual's lines on real YARN, in client and cluster mode, on HDFS and on S3A."""

import json
import os
import shutil
import urllib.request
from pathlib import Path

import pytest
from pyarrow import fs
from servers.hadoop import Hadoop
from servers.processes import HOST, QUICK_JVM, SPARK_HOME, Daemons
from servers.s3 import BUCKET, S3A_JARS

from tests import reference
from tests.cluster.manual import finish, submit
from tests.docs.manual import daily_jobs
from tests.harness import manifest, scores, tables, write
from tests.jobs.days import COUNTING, expected_tables, stored_days, write_day

pytestmark = [pytest.mark.cluster, pytest.mark.timeout(1500)]
BENCHMARKS = ["similar.csv", "synonyms.txt", "sentences.csv", "norms.csv", "relations.tsv"]


class Site:
    """A cluster as it has been set up. Spark finds its jars only through the site's spark-defaults.conf."""

    def __init__(self, daemons, s3, archive):
        self.hadoop, self._s3 = Hadoop(daemons, s3.hadoop_settings()), s3
        self.hadoop.start_hdfs()
        self.hadoop.start_yarn()
        self.hadoop.shell("-put", archive, "/cooc-env.tar.gz")
        variables = {
            "AWS_EC2_METADATA_DISABLED": "true",
            "SPARK_LOCAL_IP": HOST,
            "XDG_CACHE_HOME": daemons.folder / "cache",
        }
        defaults = {
            "spark.yarn.jars": f"local:{SPARK_HOME}/jars/*",
            "spark.yarn.report.interval": "200ms",
            "spark.yarn.preserve.staging.files": "false",
            "spark.ui.enabled": "false",
            "spark.driver.host": HOST,
            "spark.sql.shuffle.partitions": "2",
            **{f"spark.{role}.extraClassPath": S3A_JARS for role in ("driver", "executor")},
            **{f"spark.{role}.defaultJavaOptions": QUICK_JVM for role in ("driver", "executor")},
            "spark.yarn.am.extraJavaOptions": QUICK_JVM,
            **{
                f"spark.{role}Env.{name}": value
                for role in ("executor", "yarn.appMaster")
                for name, value in variables.items()
            },
        }
        write(
            daemons.folder / "spark/spark-defaults.conf", "".join(f"{key} {value}\n" for key, value in defaults.items())
        )
        self._env = {"HADOOP_CONF_DIR": str(self.hadoop.conf), "SPARK_CONF_DIR": str(daemons.folder / "spark")}
        self._env["AWS_EC2_METADATA_DISABLED"] = "true"
        self._env["SPARK_SUBMIT_OPTS"] = QUICK_JVM
        self._env["HADOOP_USER_NAME"] = "analyst"  # HDFS spares its superuser some checks
        self.hadoop.shell("-chmod", "777", "/")

    def submit(self, mode, job, *arguments, cwd, files=(), code=0):
        options = ["--files", ",".join(map(str, files))] if files else []
        return finish(
            submit(f"YARN, {mode} mode", job, *arguments, cwd=cwd, instead={"25": "1"}, options=options, env=self._env),
            code,
        )

    def put(self, folder, uri):
        if uri.startswith("s3a:"):
            fs.copy_files(str(folder), uri.removeprefix("s3a://"), destination_filesystem=self._s3.client())
        else:
            self.hadoop.shell("-put", folder, uri)
            self.hadoop.shell("-chown", "-R", "analyst", uri)

    def get(self, uri, folder):
        if not uri.startswith("s3a:"):
            return self.hadoop.shell("-get", uri, folder)
        key = uri.removeprefix("s3a://")
        for file in self._s3.client().get_file_info(fs.FileSelector(key, recursive=True)):
            if file.is_file:
                write(folder / os.path.relpath(file.path, key), self._s3.client().open_input_file(file.path).read())
        return None


@pytest.fixture(scope="module")
def site(tmp_path_factory, s3, archive):
    with Daemons(tmp_path_factory.mktemp("hadoop")) as daemons:
        started = Site(daemons, s3, archive)
        assert daemons.addresses() == {HOST}
        yield started


def assert_equal_to_local_mode(out, local):
    assert tables(out / "counts") == tables(local / "out/counts")
    assert scores(out / "scores") == scores(local / "out/scores")
    assert (out / "results/results.csv").read_text() == (local / "out/results/results.csv").read_text()


@pytest.mark.parametrize(("mode", "root"), [("client", "hdfs:///jobs"), ("cluster", f"s3a://{BUCKET}/jobs")])
def test_count_score_evaluate_and_merge(site, local, tmp_path, mode, root):
    """Two benchmarks come by --files, and three lie on the cluster's file system."""
    site.put(shutil.copytree(local, tmp_path / "given"), root)
    kinds = ["similarity", "synonyms", "sentences", "associations", "relations"]
    paths = [*BENCHMARKS[:2], *(f"{root}/{name}" for name in BENCHMARKS[2:])]
    sets = [f"--benchmark={kind}:{path}" for kind, path in zip(kinds, paths, strict=True)]
    shipped = [local / name for name in BENCHMARKS[:2]]
    counting = (f"{root}/corpus.txt", *sets, "--spans=3,10", "--partitions=2", f"--out={root}/new/counts")
    site.submit(mode, "count", *counting, cwd=tmp_path, files=shipped)
    site.submit(mode, "score", f"{root}/new/counts", f"--out={root}/new/scores", cwd=tmp_path)
    site.submit(mode, "evaluate", f"{root}/new/scores", "--resamples=100", f"--out={root}/new/results", cwd=tmp_path)
    if root.startswith("s3a:"):  # the daily job merges on HDFS
        both = (f"{root}/new/counts", f"{root}/out/counts")
        site.submit(mode, "merge", *both, "--allow-overlap", f"--out={root}/new/twice", cwd=tmp_path)
    site.get(f"{root}/new", tmp_path / "new")
    assert_equal_to_local_mode(tmp_path / "new", local)
    if root.startswith("s3a:"):
        once = tables(local / "out/counts")["span_pairs"]
        assert tables(tmp_path / "new/twice")["span_pairs"] == {pair: (2 * f, 2 * d) for pair, (f, d) in once.items()}


def test_the_daily_job_updates_its_total_on_hdfs(site, cooc, tmp_path):
    days = {f"2026-12-0{number}": reference.random_corpus(number, documents=8) for number in (1, 2)}
    for day, out in zip(days, ("home/cooc/total", "home/cooc/days/2026-12-02"), strict=True):
        cooc("count", write_day(day, days[day]), *COUNTING, "--out", out)
    site.hadoop.shell("-mkdir", "-p", "/user/analyst")
    site.hadoop.shell("-chown", "analyst", "/user/analyst")
    site.put(tmp_path / "home/cooc", "hdfs:///user/analyst/cooc")
    site.hadoop.shell("-chmod", "750", "/user/analyst/cooc/total")
    site.submit("client", *daily_jobs(day="2026-12-02")[1], cwd=tmp_path)
    site.get("hdfs:///user/analyst/cooc/total", tmp_path / "total")
    assert stored_days("total") == {day: expected_tables(documents) for day, documents in days.items()}
    assert "mode 750" in site.hadoop.shell("-stat", "mode %a", "/user/analyst/cooc/total")


@pytest.mark.parametrize(("mode", "root"), [("cluster", "hdfs:///study"), ("client", f"s3a://{BUCKET}/study")])
def test_a_study_that_comes_by_files(site, tmp_path, mode, root):
    corpus = reference.random_corpus(seed=12)
    write(tmp_path / "given/corpus/_a.txt", reference.as_lines(corpus[:20]))
    write(tmp_path / "given/corpus/b/c d.txt", reference.as_lines(corpus[20:]))
    site.put(tmp_path / "given", root)
    study = f'corpus = "{root}/corpus"\nout = "{root}/out"\nbenchmarks = ["similarity:rated.csv"]\n'
    study += "[count]\nall_pairs = true\nmin_count = 1\nsentence_window = 2\n[score]\nmeasures = ['dice']\n"
    files = [write(tmp_path / "study.toml", study), write(tmp_path / "rated.csv", "w0,é1,3\nw0,я2,2\nw3,я2,1\n")]
    site.submit(mode, "run", "study.toml", cwd=tmp_path, files=files)
    site.get(f"{root}/out", tmp_path / "out")
    assert tables(tmp_path / "out/counts") == reference.count(corpus, [10], width=2)
    assert manifest(tmp_path / "out/results")["best"][0]["coverage"] == 1


def test_a_mistake_in_cluster_mode_stands_in_the_diagnostics(site, tmp_path):
    said = site.submit("cluster", "count", "hdfs:///nowhere", "--all-pairs", "--out=hdfs:///o", cwd=tmp_path, code=1)
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(site.hadoop.applications_url) as answer:
        latest = max(json.load(answer)["apps"]["app"], key=lambda application: application["startedTime"])
    assert all("/nowhere does not exist. Check the path." in text for text in (latest["diagnostics"], said))
    assert not list(Path(tmp_path).iterdir())
