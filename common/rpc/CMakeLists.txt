faultline_library(common_rpc common proto_grpc)
