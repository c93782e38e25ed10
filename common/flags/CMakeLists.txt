faultline_library(common_flags common_rpc CLI11::CLI11 PkgConfig::tomlplusplus)
target_compile_definitions(common_flags PRIVATE FAULTLINE_VERSION="${PROJECT_VERSION}")
# CLI11 is slow to optimise, and runs once.
target_compile_options(common_flags PRIVATE -O1)
