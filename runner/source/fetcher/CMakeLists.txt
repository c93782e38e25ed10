faultline_program(faultline-fetcher PkgConfig::git2)
set_target_properties(faultline-fetcher PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
