faultline_library(coordinator_store common)
faultline_subfolders()
