faultline_library(runner_tools common runner_overlay runner_syntax runner_trace PkgConfig::re2 pugixml::pugixml)
