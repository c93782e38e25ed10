faultline_program(faultline-load e2e_support proof_test_support common_rpc common_flags)
set_target_properties(faultline-load PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
add_dependencies(faultline-load faultline faultline-coordinator)
add_dependencies(tests faultline-load)
