faultline_library(coordinator_web coordinator_server console_files PkgConfig::httplib OpenSSL::SSL)
