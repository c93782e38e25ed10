faultline_tests(github_tests e2e_support common_crypto PkgConfig::httplib)
