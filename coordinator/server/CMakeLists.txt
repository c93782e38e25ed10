faultline_library(coordinator_server coordinator_api common_rpc ${GRPC_REFLECTION})
