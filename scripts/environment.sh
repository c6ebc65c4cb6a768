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
