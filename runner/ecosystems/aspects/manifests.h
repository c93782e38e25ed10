// Helpers for reading project manifests. A missing or malformed manifest is read as empty.
#pragma once

#include <google/protobuf/struct.pb.h>
#include <string>
#include <string_view>
#include <vector>
#include "common/files.h"

namespace faultline::runner {

std::string ReadManifest(const fs::path& path);
google::protobuf::Value ReadJsonManifest(const fs::path& path);

// Returns the member `key`, or an empty value if `object` lacks it or is not a JSON object.
const google::protobuf::Value& JsonField(const google::protobuf::Value& object,
                                         const std::string& key);

// Returns the first capture group of each match of an RE2 pattern.
std::vector<std::string> FindAllMatches(std::string_view text, std::string_view pattern);
// Returns the first capture group of the first match, or an empty string if there is no match.
std::string FindFirstMatch(std::string_view text, std::string_view pattern);

// Returns the folder's entries, or an empty list if the folder cannot be listed.
std::vector<fs::path> EntriesOf(const fs::path& folder);

// Returns `folder / path` without `..` components or a trailing slash. Does not resolve symlinks.
fs::path JoinNormal(const fs::path& folder, const fs::path& path);

}  // namespace faultline::runner
