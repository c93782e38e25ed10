faultline_library(simulation coordinator_test_support coordinator_memory)
# Unlike other tests, it spends much of its time in its own checks.
target_compile_options(simulation PRIVATE $<$<CONFIG:Release>:-O2>)
