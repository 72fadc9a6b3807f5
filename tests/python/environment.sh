# Sourced by the scripts of this folder.

# Makes a virtual environment in the folder $1 unless it is there, and installs the other arguments.
make_environment() {
    folder=$1
    shift
    if ! python3 -c 'import ensurepip' 2>/dev/null; then
        sudo=$([ "$(id -u)" = 0 ] || echo sudo)
        $sudo apt-get update -qq
        $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y python3 python3-venv
    fi
    [ -x "$folder/bin/pip" ] || python3 -m venv "$folder"
    "$folder/bin/pip" install --quiet --disable-pip-version-check --no-compile "$@"
}
