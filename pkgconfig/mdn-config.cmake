# find_package(mdn) defines mdn::mdn, the shared library, and mdn::mdn_static.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/mdn-targets.cmake)
