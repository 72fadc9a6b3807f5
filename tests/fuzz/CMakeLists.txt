# Only tests/fuzz/run builds these, since they need Clang and an instrumented library.
add_library(mdn_fuzz_support OBJECT EXCLUDE_FROM_ALL input.c mutate.c use_model.c)
target_include_directories(mdn_fuzz_support PUBLIC .. ../../lib)
target_link_libraries(mdn_fuzz_support PUBLIC mdn_static PkgConfig::MDN_DEPS m)
target_link_options(mdn_fuzz_support INTERFACE -fsanitize=fuzzer)

foreach(name csv import model options)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL fuzz_${name}.c)
  target_link_libraries(fuzz_${name} PRIVATE mdn_fuzz_support)
endforeach()
