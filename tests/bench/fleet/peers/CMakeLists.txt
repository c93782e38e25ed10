pkg_check_modules(hiredis REQUIRED IMPORTED_TARGET hiredis)
faultline_library(bench_peers common PkgConfig::hiredis)
faultline_program(peer-load bench_fleet bench_peers common_flags)
add_dependencies(benchmarks peer-load)
