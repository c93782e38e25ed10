faultline_library(runner_task common)
