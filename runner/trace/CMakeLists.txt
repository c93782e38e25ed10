# The static shim links this library, which rules out sanitizers and the project's other libraries.
add_compile_options(-fno-sanitize=all)
faultline_library(runner_trace)
