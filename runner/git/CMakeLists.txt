faultline_library(runner_git common runner_overlay OpenSSL::Crypto PkgConfig::git2 PkgConfig::re2)
