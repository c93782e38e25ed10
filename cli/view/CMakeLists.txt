faultline_library(cli_view proof)
