faultline_tests(runner_discovery_tests runner_discovery)
target_sources(runner_discovery_tests PRIVATE ../tools/situation.cc)
