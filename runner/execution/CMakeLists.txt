faultline_library(runner_execution
  runner_cache runner_git runner_sandbox runner_tools PkgConfig::git2 PkgConfig::re2)
