faultline_library(common_url common)
target_link_libraries(common_url PRIVATE PkgConfig::curl)
