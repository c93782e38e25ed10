faultline_library(runner_reports runner_tools pugixml::pugixml)
