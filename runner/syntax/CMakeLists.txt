faultline_subfolders()
faultline_library(runner_syntax common grammars PkgConfig::re2 PkgConfig::tree_sitter)
