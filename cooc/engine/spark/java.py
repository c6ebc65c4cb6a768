"""Checks for a Java that Spark can run on, since Spark's own complaint is a stack trace."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from cooc.errors import CoocError

_OLDEST = 17
_NEWEST_BY_SPARK = {"3.5": 20, "4.0": 22, "4.1": 22}  # later ones break those versions' Arrow or Hadoop
_ADVICE = (
    "Install Java 17 (apt install openjdk-17-jre-headless, brew install openjdk@17, or conda install openjdk=17), "
    "and put it on the PATH or point JAVA_HOME at it. On local files, `engine='process'` needs no Java, and neither "
    "does reading the Parquet tables with pandas. In Python, Counts.score does without it too."
)


def require_java(spark_version: str) -> None:
    home = os.environ.get("JAVA_HOME")
    java = shutil.which(os.path.join(home, "bin", "java") if home else "java")
    if java is None:
        place = f"in JAVA_HOME ({home})" if home else "on the PATH"
        raise CoocError(f"Spark needs Java, and there is none {place}. {_ADVICE}")
    version = _major_version(java)
    if version is None:
        raise CoocError(f"Spark needs Java, and {java} does not run. {_ADVICE}")
    if not _OLDEST <= version <= _NEWEST_BY_SPARK.get(spark_version[:3], version):
        raise CoocError(f"{java} is Java {version}, which does not suit cooc on Spark {spark_version}. {_ADVICE}")


def _major_version(java: str) -> int | None:
    release = Path(java).resolve().parent.parent / "release"  # quicker than starting it
    try:
        if release.is_file():
            text = release.read_text()
        else:
            text = subprocess.run([java, "-version"], capture_output=True, text=True).stderr
    except OSError:
        return None
    found = re.search(r'(?:JAVA_VERSION=|version )"(?:1\.)?(\d+)', text)
    return int(found[1]) if found else None
