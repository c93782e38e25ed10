add_test(NAME build_checks COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/build_checks_test.py)
set_tests_properties(build_checks PROPERTIES TIMEOUT 300)
