cmake_minimum_required(VERSION 3.25)
project(faultline VERSION 0.1.0 LANGUAGES C CXX ASM)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Toolchain)
include(Dependencies)
include(Targets)

add_subdirectory(proto)
add_subdirectory(common)
add_subdirectory(proof)
add_subdirectory(runner)
add_subdirectory(cli)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests EXCLUDE_FROM_ALL)
endif()
