faultline_tests(shipping_tests e2e_support PkgConfig::re2)
