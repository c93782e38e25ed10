faultline_library(ecosystem_aspects common runner_tools PkgConfig::re2)
