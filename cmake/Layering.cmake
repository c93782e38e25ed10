# Fails the build if dependencies between folders are undeclared or do not point one way.
# scripts/layering.py has the rules.

find_package(Python3 REQUIRED COMPONENTS Interpreter)

# Sets `result` to the libraries and programs that are defined in `folder` or below it.
function(_faultline_list_targets folder result)
  set(found)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(NOT type STREQUAL "UTILITY")
      list(APPEND found ${target})
    endif()
  endforeach()
  get_directory_property(subfolders DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(subfolder IN LISTS subfolders)
    _faultline_list_targets(${subfolder} below)
    list(APPEND found ${below})
  endforeach()
  set(${result} ${found} PARENT_SCOPE)
endfunction()

# Sets `result` to the line that describes `target` to scripts/layering.py.
function(_faultline_describe_target target result)
  foreach(property TYPE SOURCE_DIR SOURCES LINK_LIBRARIES INTERFACE_LINK_LIBRARIES)
    get_property(${property} TARGET ${target} PROPERTY ${property})
  endforeach()
  set(files)
  foreach(source IN LISTS SOURCES)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${SOURCE_DIR} NORMALIZE)
    cmake_path(IS_PREFIX PROJECT_BINARY_DIR ${source} is_generated)
    if(NOT is_generated)
      file(RELATIVE_PATH source ${PROJECT_SOURCE_DIR} ${source})
      list(APPEND files ${source})
    endif()
  endforeach()
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${SOURCE_DIR})
  set(${result} "${target}\t${TYPE}\t${folder}\t${files}\t${LINK_LIBRARIES}\t${INTERFACE_LINK_LIBRARIES}\n"
      PARENT_SCOPE)
endfunction()

# Adds the target `layering`, and makes every other target wait for it. Call it after all targets
# are defined.
function(faultline_check_layering)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../scripts/layering.py)
  set(targets_file ${PROJECT_BINARY_DIR}/layering-targets.txt)
  set(stamp ${PROJECT_BINARY_DIR}/layering.stamp)
  add_custom_command(
    OUTPUT ${stamp}
    COMMAND Python3::Interpreter -B ${script} ${PROJECT_SOURCE_DIR} ${targets_file} ${stamp}
    DEPENDS ${script} ${targets_file}
    DEPFILE ${stamp}.d
    COMMENT "Checking dependencies between folders"
    VERBATIM)
  add_custom_target(layering DEPENDS ${stamp})

  _faultline_list_targets(${PROJECT_SOURCE_DIR} targets)
  set(lines "")
  foreach(target IN LISTS targets)
    _faultline_describe_target(${target} line)
    string(APPEND lines "${line}")
    add_dependencies(${target} layering)
  endforeach()
  file(CONFIGURE OUTPUT ${targets_file} CONTENT "@lines@" @ONLY)
endfunction()
