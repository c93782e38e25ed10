faultline_tests(common_tests common)
