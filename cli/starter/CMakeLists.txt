faultline_library(cli_starter runner_settings PkgConfig::re2)
