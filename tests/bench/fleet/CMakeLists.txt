faultline_library(bench_fleet test_support common_rpc)
faultline_program(faultline-load bench_fleet common_flags)
add_dependencies(benchmarks faultline-load faultline-coordinator)
faultline_subfolders()
