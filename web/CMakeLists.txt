# The console, built by Vite from a copy in the build folder, and linked in as four files.

find_program(NPM npm REQUIRED)

# configure_file updates a copy only if its content changed, so a fresh checkout does not reinstall
# the packages.
foreach(file .npmrc package.json package-lock.json)
  configure_file(${file} ${file} COPYONLY)
endforeach()

set(installed ${CMAKE_CURRENT_BINARY_DIR}/node_modules/.package-lock.json)
add_custom_command(
  OUTPUT ${installed}
  COMMAND ${NPM} ci --omit=dev --ignore-scripts --no-audit --no-fund --loglevel=error
  DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/package-lock.json
  COMMENT "Installing the console's packages"
  VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/* public/*)
file(GLOB protos CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/proto/faultline/v1/*.proto)
set(settings generate-types index.html tsconfig.json vite.config.ts)
list(TRANSFORM settings PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set(dist ${CMAKE_CURRENT_BINARY_DIR}/dist)

add_custom_command(
  OUTPUT ${dist}/index.html ${dist}/console.js ${dist}/console.css ${dist}/icon.svg
  COMMAND ${CMAKE_COMMAND} -E rm -rf src public
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/src src
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/public public
  COMMAND ${CMAKE_COMMAND} -E copy ${settings} .
  COMMAND ./generate-types ${PROJECT_SOURCE_DIR}/proto
  COMMAND node_modules/.bin/vite build --logLevel warn
  DEPENDS ${installed} ${sources} ${settings} ${protos}
  COMMENT "Building the console"
  VERBATIM)

add_library(console_files STATIC)
faultline_embed(console_files kConsolePage ${dist}/index.html)
faultline_embed(console_files kConsoleScript ${dist}/console.js)
faultline_embed(console_files kConsoleStyle ${dist}/console.css)
faultline_embed(console_files kConsoleIcon ${dist}/icon.svg)
