faultline_library(ecosystem_aspects common PkgConfig::re2)
