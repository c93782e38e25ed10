# These programs run in the sandbox under any toolchain's root, so they cannot use sanitizers.
add_compile_options(-fno-sanitize=all)
faultline_subfolders()
faultline_library(launcher_protocol)
faultline_program(faultline-launcher launcher_protocol)
target_link_options(faultline-launcher PRIVATE -static -fno-sanitize=all -s -Wl,--gc-sections)
set_target_properties(faultline-launcher PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
