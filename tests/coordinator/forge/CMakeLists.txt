faultline_tests(forge_tests coordinator_server coordinator_test_support e2e_support)
target_sources(forge_tests PRIVATE ../server/test_coordinator.cc)
