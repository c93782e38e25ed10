# Language level, warnings and the tools that keep builds short.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

# -Wrestrict gives false positives on std::string concatenation in GCC 12.
set(FAULTLINE_WARNINGS
    -Wall -Wextra -Wshadow=local -Wnon-virtual-dtor -Wimplicit-fallthrough -Werror
    -Wno-missing-field-initializers -Wno-restrict)
option(FAULTLINE_STRICT "Fail on warnings, which other compilers than Debian 12's may add" ON)
if(NOT FAULTLINE_STRICT)
  list(REMOVE_ITEM FAULTLINE_WARNINGS -Werror)
endif()

add_compile_options(-fstack-protector-strong)
add_link_options(-Wl,--as-needed)

find_program(CCACHE ccache)
if(CCACHE)
  # With relative paths, every checkout shares one cache.
  set(launcher env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${CCACHE})
  set(CMAKE_C_COMPILER_LAUNCHER ${launcher})
  set(CMAKE_CXX_COMPILER_LAUNCHER ${launcher})
endif()

find_program(MOLD mold)
if(MOLD)
  add_link_options(-fuse-ld=mold)
endif()

# Library headers take ten times as long to compile as one of our files, so a target's files are
# compiled as one. Private names must therefore differ within a folder.
option(CMAKE_UNITY_BUILD "Compile each target as one file" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
