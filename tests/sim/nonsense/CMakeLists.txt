faultline_library(nonsense coordinator_test_support)
target_compile_options(nonsense PRIVATE $<$<CONFIG:Release>:-O1>)
