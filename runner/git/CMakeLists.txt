faultline_library(runner_git common runner_overlay runner_task OpenSSL::Crypto PkgConfig::git2 PkgConfig::re2)
