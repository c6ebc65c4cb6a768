import shutil
import sys

from tests.harness import ROOT, run

SCRIPT = """
import pyarrow as pa
from cooc.kernels.compiling import on_compiling
from cooc.kernels.vocabulary import hashes_of

with on_compiling(lambda: print("compiling")):
    print(len(hashes_of(pa.array(["tea"]))))
"""


def test_kernels_compile_once_for_each_content_wherever_it_is_installed(tmp_path):
    def compiles(installation):
        env = {"PYTHONPATH": str(tmp_path / installation), "XDG_CACHE_HOME": str(tmp_path / "cache")}
        outcome = run(sys.executable, "-c", SCRIPT, cwd=tmp_path, env=env)
        assert outcome.out.endswith("1\n"), outcome.err
        return "compiling" in outcome.out

    for installation in ("one", "other"):
        shutil.copytree(ROOT / "cooc", tmp_path / installation / "cooc", copy_function=shutil.copyfile)
    assert (compiles("one"), compiles("other")) == (True, False)
    (kernel,) = (tmp_path / "cache").rglob("*.kernel")  # only the one that was used
    kernel.write_bytes(kernel.read_bytes()[:-50] + bytes(50))
    assert compiles("one")
    with (tmp_path / "other/cooc/limits.py").open("a") as limits:
        limits.write("CHANGED = 1\n")
    assert (compiles("one"), compiles("other")) == (False, True)
