#!/bin/bash
# shellcheck source=../support/check.sh
. "$(dirname "$0")/../support/check.sh"

# tensor NAME SHAPE FIRST END gives one entry of a safetensors header.
tensor() {
    printf '"%s":{"dtype":"F32","shape":[%s],"data_offsets":[%d,%d]}' "$1" "$2" $(($3 * 4)) $(($4 * 4))
}

# One hidden unit h = relu(x), then a fused head: logit 0, mean 2h + 1 and raw scale 0.
header="{$(tensor fc1.weight 1,1 0 1),$(tensor fc1.bias 1 1 2),$(tensor head.weight 3,1 2 5),"
header+="$(tensor head.bias 3 5 8),$(tensor spread 1 8 9)}"
zero='\0\0\0\0' one='\0\0\x80\x3f' two='\0\0\0\x40'
{
    printf '\0\2\0\0\0\0\0\0%-512s' "$header"
    printf '%b' "$one$zero" "$zero$two$zero" "$zero$one$zero" "$two"
} > net.safetensors

predicts() {
    printf '"dose, mg"\n16\n' | mdn predict net.model - > out.csv
    each_row out.csv "near(c[\"$1_mean\"], $2, 1e-4) && near(c[\"$1_std\"], $3, 1e-4)"
}

test_flags_describe_the_network() {
    mdn import net.safetensors -o net.model --activation relu --scale-function exp --min-scale 0.5 \
        --inputs '"dose, mg"' --input-mean 10 --input-std spread --targets effect \
        --target-mean -100 --target-std 10
    predicts effect -30 15
}

test_flag_beats_the_description_file() {
    echo '{"activation": "relu", "scale_function": "exp", "inputs": ["dose, mg"],
           "ignore": ["spread"]}' > net.json
    mdn import net.safetensors -o net.model --description net.json --scale-function softplus
    predicts y 33 0.693147
}

test_bad_imports_are_refused() {
    local import=(mdn import net.safetensors --activation relu --scale-function exp)
    refuses 2 "--activation" mdn import net.safetensors -o bad.model
    refuses 2 '"two"' "${import[@]}" -o bad.model --input-mean 1,two
    refuses 2 "would overwrite" "${import[@]}" -o net.safetensors
    refuses 1 "spread" "${import[@]}" -o bad.model
    refuses 1 "fc1.weight" "${import[@]}" -o bad.model --inputs a,b --ignore spread
    printf '{\n"inputs": }' > broken.json
    refuses 1 "broken.json, line 2" "${import[@]}" -o bad.model --description broken.json
    [ ! -e bad.model ]
}

run_tests
