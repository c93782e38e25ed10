faultline_library(common_http common_rpc PkgConfig::httplib PkgConfig::prometheus)
