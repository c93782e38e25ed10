# `proto` holds the messages and `proto_grpc` the service stubs, so that only the edges link gRPC.

set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
file(GLOB_RECURSE protos RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.proto)

foreach(proto IN LISTS protos)
  string(REGEX REPLACE "\\.proto$" "" stem ${generated}/${proto})
  set(outputs ${stem}.pb.cc ${stem}.pb.h)
  set(flags --cpp_out=${generated})
  list(APPEND message_sources ${stem}.pb.cc)
  if(proto MATCHES "_service\\.proto$")
    list(APPEND outputs ${stem}.grpc.pb.cc ${stem}.grpc.pb.h)
    list(APPEND flags --grpc_out=${generated} --plugin=protoc-gen-grpc=${GRPC_CPP_PLUGIN})
    list(APPEND service_sources ${stem}.grpc.pb.cc)
  endif()
  add_custom_command(
    OUTPUT ${outputs}
    COMMAND protobuf::protoc ${flags} -I ${CMAKE_CURRENT_SOURCE_DIR} ${proto}
    DEPENDS ${proto}
    COMMENT "Generating C++ from ${proto}")
endforeach()

add_library(proto STATIC ${message_sources})
target_include_directories(proto SYSTEM PUBLIC ${generated})
target_link_libraries(proto PUBLIC protobuf::libprotobuf)

add_library(proto_grpc STATIC ${service_sources})
target_link_libraries(proto_grpc PUBLIC proto PkgConfig::grpc)
