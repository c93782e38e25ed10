# This library is loaded into every program, so it depends on no library and is initialised first.
add_library(faultline-preload MODULE preload.cc)
_faultline_configure(faultline-preload)
# Only the headers of this library are used.
target_link_libraries(faultline-preload PRIVATE launcher_protocol)
target_compile_options(faultline-preload PRIVATE
  -ffreestanding -fno-exceptions -fno-stack-protector -fvisibility=hidden)
target_link_options(faultline-preload PRIVATE -nostdlib -fno-sanitize=all -s -Wl,-z,initfirst)
set_target_properties(faultline-preload PROPERTIES
  PREFIX "" SUFFIX ""
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
