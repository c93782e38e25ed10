// What a file is, by the conventions of every language. Paths are from the repository's root.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace faultline::runner {

// By its name or its folder's name alone.
bool LooksLikeTest(std::string_view path);
// By its name alone.
bool IsNamedAsTest(std::string_view path);
bool IsNamedAsTestFolder(std::string_view name);
// Whether it shows that its own folder holds tests, and whether the folders around that do.
bool MarksOwnFolderAsTests(std::string_view path);
bool MarksOuterFoldersAsTests(std::string_view path);
// Whether it is shipped, whatever it is called.
bool IsAlwaysShipped(std::string_view path);
bool IsCode(std::string_view path);

// A file that holds nothing but the settings of a test tool, such as pytest.ini.
bool IsTestToolSetting(std::string_view path);
// Code that a test tool loads for all the tests around it, such as conftest.py.
bool IsTestHook(std::string_view path);
// Either of those, or any other file that a test tool loads unasked.
bool IsLoadedByTestTools(std::string_view path);

// What tools must read to run any test, such as package.json, a lock file or a Makefile.
bool IsManifest(std::string_view path);
// A manifest, another dependency list or build setting, or a vendored file.
bool IsBuildFile(std::string_view path);
bool IsCiSetting(std::string_view path);

// The names of the files that make a folder an importable package.
const std::vector<std::string_view>& PackageMarkers();
// The one for this file's language. Empty if it has none.
std::string_view PackageMarkerFor(std::string_view path);
// For a file in such a package: whether it is a test, and not merely named like one.
bool DefinesTests(std::string_view path, std::string_view content);

// Whether it is a file that holds the settings of test tools among others, such as package.json.
bool MayHoldToolSettings(std::string_view path);
// One version of such a file with the test tools' settings of another in place of its own. That is
// `rest_from` itself if they are the same, and `settings_from` if either cannot be read. A missing
// file counts as an empty one.
std::string ReplaceToolSettings(std::string_view path, std::string_view rest_from,
                                std::string_view settings_from);

// Whether it is a program that may configure a test tool, such as vite.config.ts, and whether it
// does.
bool MayBeSettingsProgram(std::string_view path);
bool ConfiguresTestTool(std::string_view content);

}  // namespace faultline::runner
