faultline_library(forge_github common_http_client absl::cord)
