#!/bin/bash
# Each folder formatN holds models as a release saved them, rows to ask about, and that release's
# answers. They must give those answers for ever: never make them again.
# shellcheck source=../support/check.sh
. "$(dirname "$0")/../support/check.sh"

# The same header, and every cell within what another instruction set's rounding explains.
same_answers() {
    same "$(head -n 1 "$1")" "$(head -n 1 "$2")"
    same "$(wc -l < "$1")" "$(wc -l < "$2")"
    paste -d, "$1" "$2" | awk -F, 'NR > 1 {
        for (i = 1; i <= NF / 2; i++) {
            got = $i; want = $(i + NF / 2)
            if ((got == "") != (want == "") || !((got - want) ^ 2 <= 1e-7 * (1 + want ^ 2))) {
                print "line " NR ", column " i ": " got ", expected " want
                exit 1
            }
        }
    }' || fail "$2 has changed"
}

test_released_models_give_their_answers() {
    local model count=0
    for model in "$root"/tests/serialize/format*/*.safetensors; do
        mdn predict "$model" "$(dirname "$model")/rows.csv" --mean --std --interval 0.8 --log-prob \
            --mixture > answers.csv
        same_answers answers.csv "${model%.safetensors}.csv"
        mdn info "$model" --json > info.json
        json_has info.json '.members | all(.history != null and .options.hidden != null)'
        count=$((count + 1))
    done
    [ $count -ge 4 ] || fail "found only $count models"
}

run_tests
