faultline_tests(url_tests common_url)
