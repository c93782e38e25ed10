faultline_tests(fleet_tests e2e_support common_rpc PkgConfig::httplib)
