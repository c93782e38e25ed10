faultline_library(common
  proto absl::status absl::statusor absl::strings absl::synchronization absl::time absl::cleanup
  absl::cord absl::flat_hash_map absl::random_random fmt::fmt spdlog::spdlog OpenSSL::Crypto Threads::Threads)
faultline_subfolders()
