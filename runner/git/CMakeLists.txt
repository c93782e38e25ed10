faultline_library(runner_git common PkgConfig::git2 PkgConfig::re2)
