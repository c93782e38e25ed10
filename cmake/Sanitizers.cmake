# Builds that find memory errors and undefined behaviour. `make sanitize` and `make fuzz` use them.

option(FAULTLINE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(FAULTLINE_FUZZ "Build with both, and with what libFuzzer needs" OFF)
if(NOT FAULTLINE_SANITIZE AND NOT FAULTLINE_FUZZ)
  return()
endif()

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "Sanitized builds need Clang: add -DCMAKE_CXX_COMPILER=clang++-19")
endif()
# Clang does not know some of GCC's warnings, and warns about GCC 12's std::stable_sort.
list(APPEND FAULTLINE_WARNINGS -Wno-unknown-warning-option -Wno-deprecated-declarations)

# System libraries are not instrumented, so enable only checks that do not change object layouts.
# Keep NDEBUG, because they were built with it. The vptr check needs RTTI, which some of them lack.
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG -D_GLIBCXX_ASSERTIONS")
set(sanitizers -fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
set(traces -gline-tables-only -fno-omit-frame-pointer)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${sanitizers};${traces}>")
add_link_options("$<$<LINK_LANGUAGE:CXX>:${sanitizers}>")

if(FAULTLINE_FUZZ)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fsanitize=fuzzer-no-link>)
endif()
