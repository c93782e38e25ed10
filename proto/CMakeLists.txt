# Messages only. Both sides of gRPC find their methods by descriptor, so there are no stubs.

set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
file(GLOB_RECURSE protos RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.proto)

foreach(proto IN LISTS protos)
  string(REGEX REPLACE "\\.proto$" "" stem ${generated}/${proto})
  list(APPEND sources ${stem}.pb.cc)
  add_custom_command(
    OUTPUT ${stem}.pb.cc ${stem}.pb.h
    COMMAND protobuf::protoc --cpp_out=${generated} -I ${CMAKE_CURRENT_SOURCE_DIR} ${proto}
    DEPENDS ${proto}
    COMMENT "Generating C++ from ${proto}")
endforeach()

add_library(proto STATIC ${sources})
# Generated files share their private names.
set_target_properties(proto PROPERTIES UNITY_BUILD OFF)
target_include_directories(proto SYSTEM PUBLIC ${generated})
target_link_libraries(proto PUBLIC protobuf::libprotobuf)
