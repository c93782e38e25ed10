# Each folder is one target, built from the folder's own files, so a new file needs no CMake edit.
# Layering.cmake checks that a folder includes only the folders that it links.

function(_faultline_configure target)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${FAULTLINE_WARNINGS}>")
endfunction()

# faultline_library(NAME DEPENDENCY...): every .cc in this folder but main.cc.
function(faultline_library name)
  file(GLOB sources CONFIGURE_DEPENDS *.cc)
  list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARGN})
  _faultline_configure(${name})
endfunction()

# faultline_program(NAME DEPENDENCY...): this folder's main.cc.
function(faultline_program name)
  add_executable(${name} main.cc)
  target_link_libraries(${name} PRIVATE ${ARGN})
  _faultline_configure(${name})
endfunction()

# faultline_tests(NAME DEPENDENCY...): a GoogleTest program from every .cc in this folder.
function(faultline_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *.cc)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE ${ARGN} test_support GTest::gmock_main)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  _faultline_configure(${name})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES TIMEOUT 300 LABELS ${name})
  add_dependencies(tests ${name})
endfunction()

# faultline_embed(TARGET SYMBOL FILE): embeds the bytes of FILE, which may also name an executable
# target. common/embedded_file.h gives access to them.
function(faultline_embed target symbol file)
  if(TARGET ${file})
    get_target_property(folder ${file} RUNTIME_OUTPUT_DIRECTORY)
    add_dependencies(${target} ${file})
    set(path ${folder}/${file})
  else()
    get_filename_component(path ${file} ABSOLUTE)
  endif()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.s)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/embed.s.in ${source} @ONLY)
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS ${path})
  target_sources(${target} PRIVATE ${source})
endfunction()

# Adds every subfolder that has a CMakeLists.txt.
function(faultline_subfolders)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list IN LISTS lists)
    get_filename_component(folder ${list} DIRECTORY)
    add_subdirectory(${folder})
  endforeach()
endfunction()
