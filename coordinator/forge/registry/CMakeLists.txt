faultline_library(forge_registry forge_interface)

# Links the target forge_NAME of every sibling folder NAME, so that a new forge needs no edit here.
file(GLOB lists CONFIGURE_DEPENDS ../*/CMakeLists.txt)
foreach(list IN LISTS lists)
  get_filename_component(folder ${list} DIRECTORY)
  get_filename_component(name ${folder} NAME)
  if(NOT name STREQUAL "registry")
    target_link_libraries(forge_registry PRIVATE forge_${name})
  endif()
endforeach()
