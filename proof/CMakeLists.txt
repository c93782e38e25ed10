faultline_library(proof common)
faultline_subfolders()
