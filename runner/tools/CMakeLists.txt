faultline_library(runner_tools common runner_overlay runner_syntax PkgConfig::re2 pugixml::pugixml)
