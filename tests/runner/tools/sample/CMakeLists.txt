# A GoogleTest binary with a test for each way to go wrong.
add_executable(googletest_sample sample.cc)
target_link_libraries(googletest_sample PRIVATE GTest::gtest_main)
set_target_properties(googletest_sample PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
add_dependencies(runner_tools_tests googletest_sample)
