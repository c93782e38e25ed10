faultline_library(cli_commands
  cli_admin cli_client cli_recipes cli_starter cli_view cli_workspace coordinator_web
  ecosystem_python runner_settings common_flags)
