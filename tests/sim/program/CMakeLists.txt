faultline_program(faultline-sim simulation CLI11::CLI11)
set_target_properties(faultline-sim PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
if(NOT FAULTLINE_SANITIZE AND NOT FAULTLINE_FUZZ)
  target_link_libraries(faultline-sim PRIVATE PkgConfig::jemalloc)
endif()
add_dependencies(tests faultline-sim)
