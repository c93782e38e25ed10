// Reading the files that describe a project. One that is missing or malformed reads as empty.
#pragma once

#include <google/protobuf/struct.pb.h>
#include <string>
#include <string_view>
#include <vector>
#include "common/files.h"

namespace faultline::runner {

std::string ReadManifest(const fs::path& path);
google::protobuf::Value ReadJsonManifest(const fs::path& path);

// An empty value if `object` has no such member, or is no object.
const google::protobuf::Value& JsonField(const google::protobuf::Value& object,
                                         const std::string& key);

// The first group of each match of an RE2 pattern.
std::vector<std::string> FindAllMatches(std::string_view text, std::string_view pattern);
// That of the first match, or an empty string.
std::string FindFirstMatch(std::string_view text, std::string_view pattern);

// The folder's entries, or none if it cannot be listed.
std::vector<fs::path> EntriesOf(const fs::path& folder);

// `folder / path` with no `..` and no final slash. Links stay.
fs::path JoinNormal(const fs::path& folder, const fs::path& path);

}  // namespace faultline::runner
