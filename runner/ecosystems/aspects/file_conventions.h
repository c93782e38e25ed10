#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace faultline::runner {

// A file that holds the settings of test tools among others.
struct SharedSettingsFile {
  std::string_view name;
  // Returns `rest_from` with the test tools' settings of `settings_from` in place of its own: the
  // same bytes if those are the same, and nothing if either cannot be read.
  std::optional<std::string> (*replace_settings)(std::string_view rest_from,
                                                 std::string_view settings_from);
};

// Each text is an RE2 pattern over bytes. It must match a whole name or a whole path from the
// repository's root, as the member's name says. An empty one matches nothing.
struct FileConventions {
  // Files of code in the language.
  std::string_view code_names;

  std::string_view test_names;
  std::string_view test_paths;
  // Names that are taken for tests only in judging whether their folder is one of tests.
  std::string_view likely_test_names;
  // Tests that lie beside the source that they test, and so say nothing of their folder.
  std::string_view colocated_test_names;
  std::string_view test_folder_names;
  // Files that are shipped, whatever they are called.
  std::string_view shipped_paths;

  // Files that hold nothing but the settings of a test tool.
  std::string_view test_setting_names;
  // Code that a test tool loads for all the tests around it.
  std::string_view test_hook_names;
  // Other files that a test tool loads unasked.
  std::string_view autoloaded_paths;
  std::vector<SharedSettingsFile> shared_settings;
  // Programs that configure a test tool among others, if their content has a match of the second.
  std::string_view settings_program_names;
  std::string_view settings_program_content;

  // What the language's tools must read to run any test.
  std::string_view manifest_names;
  // Other dependency lists and build settings.
  std::string_view build_paths;
  // Settings of task runners that only CI uses.
  std::string_view ci_paths;

  // The name of the file that makes a folder an importable package. A package may ship modules
  // that are named like tests, so there such a module is a test only if `defines_tests` says so.
  std::string_view package_marker;
  bool (*defines_tests)(std::string_view content) = nullptr;
};

}  // namespace faultline::runner
