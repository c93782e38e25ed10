faultline_library(e2e_support test_support webhook_test_support PkgConfig::httplib)
add_dependencies(e2e_support faultline faultline-coordinator faultline-runner)
faultline_subfolders()
