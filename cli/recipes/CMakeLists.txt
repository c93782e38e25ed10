faultline_library(cli_recipes common)
