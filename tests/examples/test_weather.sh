#!/bin/bash
# shellcheck source=../support/check.sh
. "$(dirname "$0")/../support/check.sh"

weather_table 9000 > weather.csv

test_table_has_all_three_kinds_of_weather() {
    each_row weather.csv 'c["temperature"] < 10.01 || c["temperature"] > 26.6 ||
                          c["apparent_temperature"] == c["temperature"]'
    # Published charts: -5 C in a wind of 20 km/h feels like -12; 90 F at 50% feels like 95 F.
    awk -F, 'NR == 1 || ($1 + 5) ^ 2 < 0.5 && ($3 - 20) ^ 2 < 9' weather.csv > cold.csv
    each_row cold.csv 'near(c["apparent_temperature"], -12, 2)'
    awk -F, 'NR == 1 || ($1 - 32.2) ^ 2 < 0.25 && ($2 - 0.5) ^ 2 < 0.001' weather.csv > hot.csv
    each_row hot.csv 'near(c["apparent_temperature"], 35, 2)'
}

test_workflow_feeds_the_real_time_loop() {
    sed -n '1p;2~6p' weather.csv > short.csv
    weather short.csv | tee weather.txt
    awk '$1 == "rmse" { good = $2 < 0.6 } END { exit !good }' weather.txt
    holds report.html "apparent_temperature"

    # The wind chill at 20 km/h is 0 at 4.2 C.
    real_time model.safetensors | tee alarm.txt
    awk '/freezing/ { good = ($(NF - 1) - 4.2) ^ 2 < 0.5 } END { exit !good }' alarm.txt
    refuses 1 "absent" real_time absent
}

run_tests
