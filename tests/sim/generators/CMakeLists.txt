faultline_library(sim_generators coordinator_test_support)
target_compile_options(sim_generators PRIVATE $<$<CONFIG:Release>:-O1>)
