# The shim is static, so that it starts under any toolchain's root. That rules out sanitizers.
add_compile_options(-fno-sanitize=all)

faultline_library(shim_protocol runner_trace)
faultline_program(faultline-shim shim_protocol)
target_link_options(faultline-shim PRIVATE -static -fno-sanitize=all -s -Wl,--gc-sections)
set_target_properties(faultline-shim PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
