faultline_tests(common_tests common)
faultline_subfolders()
