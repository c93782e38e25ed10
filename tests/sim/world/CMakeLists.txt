faultline_library(simulation nonsense coordinator_memory)
# Unlike other tests, it spends much of its time in its own checks.
target_compile_options(simulation PRIVATE $<$<CONFIG:Release>:-O2>)
