faultline_library(common_http common_concurrency common_rpc Boost::headers OpenSSL::SSL
                  PkgConfig::prometheus)
