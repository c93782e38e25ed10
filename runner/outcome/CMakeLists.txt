faultline_library(runner_outcome launcher_protocol runner_ecosystems runner_reports runner_sandbox
                  runner_tools)
faultline_embed(runner_outcome kLauncherProgram faultline-launcher)
faultline_embed(runner_outcome kPreloadLibrary faultline-preload)
