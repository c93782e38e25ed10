faultline_tests(fuzz_tests fuzz_targets)
faultline_subfolders()
