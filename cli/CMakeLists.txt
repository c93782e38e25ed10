faultline_subfolders()
