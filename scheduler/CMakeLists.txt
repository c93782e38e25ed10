faultline_library(scheduler common)
