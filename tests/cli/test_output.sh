#!/bin/bash
# shellcheck source=../support/check.sh
. "$(dirname "$0")/../support/check.sh"

table 100 1 > line.csv
fit="fit line.csv --target y --ignore id --preset classic --hidden 4 --epochs 1 --quiet"
import="import weights --activation tanh --scale-function exp"
cp "$root/tests/serialize/torch/fused-f16.safetensors" weights
# shellcheck disable=SC2086
mdn $fit -o line.model > /dev/null

printing=(--help --version "help fit" "fit --help" "describe line.csv"{," --json"}
    "$fit -o other.model"{," --json"} "info line.model"{," --json"}
    "score line.model line.csv"{," --json"} {predict,sample}" line.model line.csv"
    "report line.model line.csv -o -")
saving=("$fit -o" "$fit -o /dev/null --report" "$import -o"
    {predict,sample,calibrate,report}" line.model line.csv -o")

# each_refuses WORDS LAST_ARGUMENT COMMAND...
each_refuses() {
    local words=$1 last=$2 command
    for command in "${@:3}"; do
        # shellcheck disable=SC2086
        refuses 1 "$words" mdn $command $last
    done
}

test_a_full_disk_is_an_error() {
    each_refuses "No space left" "" "${printing[@]}" > /dev/full
    each_refuses "No space left" /dev/full "${saving[@]}" > /dev/null
}

test_a_closed_pipe_is_an_error() {
    local reader writer
    mkfifo pipe
    # shellcheck disable=SC2094
    exec {reader}<> pipe {writer}> pipe {reader}<&-
    each_refuses "Broken pipe" "" "${printing[@]}" >&"$writer"
}

test_a_file_size_limit_is_an_error() {
    (
        ulimit -f 1
        each_refuses "File too large" limited "${saving[@]}" > /dev/null
    )
}

run_tests
