find_package(GTest REQUIRED)
include(GoogleTest)

# Tests spend their time in the code under test, so they are compiled for a short build.
add_compile_options(-O0)

add_custom_target(tests)
faultline_subfolders()
