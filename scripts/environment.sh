# Sourced by the other scripts. `use_environment FOLDER PIP_ARGUMENT...` makes or updates a virtual
# environment and puts it first on the PATH. Set PYTHON to choose the interpreter.

use_environment() {
    local folder=$1 python=${PYTHON:-python3} wanted
    shift
    if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 10))'; then
        echo "cooc needs Python 3.10 or later. Set PYTHON to one." >&2
        exit 2
    fi
    [ -x "$folder/bin/pip" ] || "$python" -m venv "$folder"
    wanted="$folder/.installed-$({ pwd; echo "$@"; cat pyproject.toml; } | cksum | cut -d' ' -f1)"
    if [ ! -e "$wanted" ]; then
        echo "Installing cooc into $folder. The first time, this takes a few minutes." >&2
        "$folder/bin/pip" install --quiet "$@"
        touch "$wanted"
    fi
    PATH="$(cd "$folder" && pwd)/bin:$PATH"
}

# `use_java FOLDER` leaves a Java that suits Spark alone, and otherwise installs conda-forge's into the folder.
use_java() {
    local check='import pyspark, cooc.engine.spark.java as java; java.require_java(pyspark.__version__)'
    python -c "$check" 2>/dev/null && return
    if [ ! -x "$1/lib/jvm/bin/java" ]; then
        echo "The tests of Spark need Java. Installing OpenJDK 17 into $1." >&2
        python scripts/install_java.py "$1"
    fi
    export JAVA_HOME=$PWD/$1/lib/jvm
    PATH=$JAVA_HOME/bin:$PATH
}
