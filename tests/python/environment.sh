# shellcheck shell=sh
# Sourced by the scripts of this folder, which set $root.
: "${root:?}"

# Makes a virtual environment in the folder $1 unless it is there, and installs the other arguments.
make_environment() {
    folder=$1
    shift
    python3 -c 'import ensurepip' 2> /dev/null || "$root/.ci/install-missing" python3 python3-venv
    [ -x "$folder/bin/pip" ] || python3 -m venv "$folder"
    "$folder/bin/pip" install --quiet --disable-pip-version-check --no-compile "$@"
}
