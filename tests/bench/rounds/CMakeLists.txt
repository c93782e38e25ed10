faultline_program(faultline-bench-rounds proof_test_support)
add_dependencies(benchmarks faultline-bench-rounds)
