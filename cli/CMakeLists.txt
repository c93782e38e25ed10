faultline_subfolders()
faultline_program(faultline cli_commands)
