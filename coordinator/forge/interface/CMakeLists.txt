faultline_library(forge_interface common_http common_http_client OpenSSL::Crypto absl::cord)
