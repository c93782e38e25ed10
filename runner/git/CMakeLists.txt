faultline_library(runner_git
  common common_url runner_overlay runner_task OpenSSL::Crypto PkgConfig::git2 PkgConfig::re2)
