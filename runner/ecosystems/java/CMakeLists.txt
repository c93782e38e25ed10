faultline_library(ecosystem_java ecosystem_aspects grammars runner_syntax runner_tools pugixml::pugixml)

# The agent is compiled against the test tools' interfaces, but includes none of their code.
find_package(Java 9 REQUIRED COMPONENTS Development)
set(classpath)
foreach(name IN ITEMS apiguardian-api junit4 junit-platform-commons junit-platform-engine
                      junit-platform-launcher testng)
  find_file(FAULTLINE_JAR_${name} ${name}.jar PATH_SUFFIXES share/java REQUIRED)
  list(APPEND classpath ${FAULTLINE_JAR_${name}})
endforeach()
list(JOIN classpath ":" classpath)

file(GLOB agent_sources CONFIGURE_DEPENDS plugins/faultline/*.java)
set(manifest ${CMAKE_CURRENT_SOURCE_DIR}/plugins/MANIFEST.MF)
set(agent ${CMAKE_CURRENT_BINARY_DIR}/agent.jar)
add_custom_command(
  OUTPUT ${agent}
  COMMAND ${CMAKE_COMMAND} -E rm -rf classes
  COMMAND ${Java_JAVAC_EXECUTABLE} --release 8 -Xlint:all,-options,-path -Werror -cp ${classpath}
          -d classes ${agent_sources}
  COMMAND ${Java_JAR_EXECUTABLE} cfm ${agent} ${manifest} -C classes .
  DEPENDS ${agent_sources} ${manifest}
  VERBATIM)
faultline_embed(ecosystem_java kJavaAgent ${agent})
