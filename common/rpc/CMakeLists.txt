faultline_library(common_rpc common PkgConfig::grpc)
