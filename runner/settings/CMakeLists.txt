faultline_library(runner_settings common PkgConfig::tomlplusplus)
