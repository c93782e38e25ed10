faultline_library(common_http common_concurrency common_rpc Boost::headers OpenSSL::SSL
                  PkgConfig::prometheus)

# The client is a target of its own, so that its users link no server.
set(client_sources address_policy.cc client.cc)
list(TRANSFORM client_sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
get_target_property(server_sources common_http SOURCES)
list(REMOVE_ITEM server_sources ${client_sources})
set_property(TARGET common_http PROPERTY SOURCES ${server_sources})

add_library(common_http_client STATIC ${client_sources})
target_link_libraries(common_http_client PUBLIC common PRIVATE PkgConfig::curl)
_faultline_configure(common_http_client)
