faultline_library(test_support common GTest::gmock)
target_compile_definitions(test_support PRIVATE
  FAULTLINE_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}" FAULTLINE_BUILD_FOLDER="${PROJECT_BINARY_DIR}")
