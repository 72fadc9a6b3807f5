cmake_minimum_required(VERSION 3.21)
project(mdn VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Mixture density networks for tables")

option(MDN_BUILD_TESTS "Build the tests" OFF)
option(MDN_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE=1)
add_compile_options(-Wall -Wextra -Wshadow -Wvla
                    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
                    $<$<BOOL:${MDN_WERROR}>:-Werror>)

add_subdirectory(lib)
if(MDN_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
