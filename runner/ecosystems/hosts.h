// What a run borrows from the host, for all languages together.
#pragma once

#include <optional>
#include <string_view>
#include <vector>
#include "runner/ecosystems/aspects/host_conventions.h"

namespace faultline::runner {

// The name under which projects in any language keep copies of their dependencies.
inline constexpr std::string_view kVendorFolder = "vendor";

using HostNames = HostConventions::Names HostConventions::*;

// Those of the languages that have any.
const std::vector<const HostConventions*>& AllHostConventions();

// One member of all of them, joined.
HostConventions::Names AllNames(HostNames member);
Environment AllVariables(Environment HostConventions::* member);

bool IsListed(std::string_view name, HostNames member);
// Whether the folder has one of the paths.
bool HasMarker(const fs::path& folder, HostNames member);

// Returns nothing unless a language knows the folder as one of installed dependencies.
std::optional<DependencyFolder> InspectDependencyFolder(const fs::path& folder);

// Returns nothing unless the file is named as a package's manifest. A dependency is left out unless
// its folder has a manifest of the same language, so a manifest cannot name just any folder.
std::optional<LocalPackage> ReadLocalPackage(const fs::path& file);

}  // namespace faultline::runner
