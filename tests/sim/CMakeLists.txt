faultline_tests(sim_tests simulation)
faultline_subfolders()
