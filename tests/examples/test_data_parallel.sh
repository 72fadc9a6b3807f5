#!/bin/bash
# shellcheck source=../support/check.sh
. "$(dirname "$0")/../support/check.sh"

command -v data_parallel mpirun | awk 'END { exit NR != 2 }' || skip "Open MPI is not installed"
weather_table 3000 > weather.csv

# Open MPI leaks at exit. Its ranks talk through shared memory here, and may share a core.
export ASAN_OPTIONS=detect_leaks=0 OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
losses() {
    mpirun -n "$1" --oversubscribe --bind-to none --mca plm isolated --mca pml ob1 \
        --mca btl self,vader data_parallel weather.csv apparent_temperature 20 "$1.model" |
        cut -d ' ' -f 4
}

test_two_ranks_follow_one() {
    losses 1 > one.txt
    losses 2 > two.txt
    same "$(wc -l < two.txt)" 20
    paste -d, one.txt two.txt | sed '1i one,two' > losses.csv
    each_row losses.csv 'near(c["one"], c["two"], 1e-4)'
    awk 'NR == 1 { first = $1 } END { exit !($1 < first - 0.1) }' two.txt
    mdn score 2.model weather.csv
}

run_tests
