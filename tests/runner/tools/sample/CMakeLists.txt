# A GoogleTest binary with a test for each kind of failure.
add_executable(googletest_sample sample.cc)
target_link_libraries(googletest_sample PRIVATE GTest::gtest_main)
# The binary crashes on purpose, and a sanitizer would turn that into an exit.
target_compile_options(googletest_sample PRIVATE -fno-sanitize=all)
target_link_options(googletest_sample PRIVATE -fno-sanitize=all)
set_target_properties(googletest_sample PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
add_dependencies(runner_tools_tests googletest_sample)
