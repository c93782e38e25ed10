# The benchmark programs. They are optimised like the product, because they share its cores.
add_compile_options(-O2)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

add_custom_target(benchmarks)
add_dependencies(tests benchmarks)
faultline_subfolders()
