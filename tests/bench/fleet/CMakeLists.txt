faultline_program(faultline-load e2e_support proof_test_support common_rpc common_flags)
add_dependencies(faultline-load faultline faultline-coordinator)
add_dependencies(benchmarks faultline-load)
