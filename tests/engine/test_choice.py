"""Which engine `auto` takes."""

import pytest

from cooc.engine.runtime import Runtime
from cooc.engine.settings import EngineSettings


class SparkStarted(Exception):
    pass


class Watched(Runtime):
    def _start_spark(self):
        raise SparkStarted


@pytest.mark.parametrize(
    "settings", [{"engine": "spark"}, {"memory": "1g"}, {"conf": "spark.master=local"}, {"remote": "sc://127.0.0.1"}]
)
def test_a_setting_of_spark_calls_for_spark(settings):
    with pytest.raises(SparkStarted):
        _ = Watched(EngineSettings.of(settings)).engine


def test_spark_submit_calls_for_spark(monkeypatch):
    monkeypatch.setenv("PYSPARK_GATEWAY_PORT", "1")
    with pytest.raises(SparkStarted):
        _ = Watched(EngineSettings()).engine


def test_a_session_and_a_hadoop_path_call_for_spark(spark, monkeypatch):
    assert Runtime(EngineSettings(), spark).engine.description == "on Spark"
    assert Runtime(EngineSettings(engine="process"), spark).engine.description == "in process"
    monkeypatch.setattr(Runtime, "_start_spark", lambda _: spark)
    runtime = Runtime(EngineSettings())
    runtime.locate("viewfs://test/mount/corpus")
    assert runtime.engine.description == "on Spark"


def test_local_files_and_a_number_of_cores_do_not():
    runtime = Watched(EngineSettings(cores=3))
    runtime.locate("corpus")
    assert (runtime.engine.description, runtime.engine.cores) == ("in process", 3)
