#!/bin/bash
# shellcheck source=../support/check.sh
. "$(dirname "$0")/../support/check.sh"

test_layers_include_only_those_above_them() {
    local above=mdn layer
    for layer in base options kernels tensor mlp mixture data model train serialize report; do
        above="$above|$layer"
        same "$(grep -rE '^# *include "[^"]*/' "$root/lib/$layer" | grep -vE "\"($above)/")" ""
    done
    same "$(find "$root/lib" -mindepth 1 -maxdepth 1 -type d | grep -vE "/($above|python)$")" ""
}

test_only_tensor_calls_openblas() {
    same "$(grep -rlE 'include <(cblas|f77blas|lapack)' "$root/lib" | grep -v /lib/tensor/)" ""
}

test_exports_are_exactly_the_declared_functions() {
    cc -E -P "$root/include/mdn.h" | tr '\n;' ' \n' |
        sed -n 's/.*visibility("default")))[^(]*\<\(mdn_[a-z0-9_]*\)(.*/\1/p' | sort > declared.txt
    holds declared.txt mdn_predict
    nm -D --defined-only --format=just-symbols "$build/lib/libmdn.so" | sort | diff declared.txt -
}

test_static_library_keeps_to_its_prefix() {
    nm --extern-only --defined-only "$build/lib/libmdn.a" > symbols.txt
    holds symbols.txt " T mdn_predict"
    same "$(grep -E ' [BDRT] ' symbols.txt | grep -vE ' (mdn_|__odr_asan)')" ""
}

test_library_needs_no_cxx_runtime() {
    same "$(nm -D --undefined-only "$build/lib/libmdn.so" | grep -E ' (_Z|__gxx)')" ""
}

test_each_header_stands_alone_in_c_and_cxx() {
    cc -std=c99 -Wall -Wextra -pedantic -Werror -fsyntax-only "$root"/include/{,mdn/}*.h
    c++ -std=c++11 -Wall -Wextra -pedantic -Werror -fsyntax-only -x c++ "$root"/include/{,mdn/}*.h
}

test_generated_pages_are_current() {
    for page in options.md mdn.1; do
        "$build/examples/cli/manual" $page | diff "$root/docs/$page" - ||
            fail "docs/$page is stale; run: cmake --build $build --target docs"
    done
}

run_tests
