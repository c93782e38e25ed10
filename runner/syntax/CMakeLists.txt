faultline_library(runner_syntax common PkgConfig::re2 PkgConfig::tree_sitter)
