#pragma once

#include <map>
#include <string>

#include "absl/status/statusor.h"
#include "faultline/v1/job.pb.h"

namespace faultline::cli {

// By path.
using FileContents = std::map<std::string, std::string>;

// A concluded mutation job as JSON in Stryker's mutation testing report format, version 2. A file
// that `sources` lacks is shown with its mutated lines alone.
absl::StatusOr<std::string> MutationReport(const v1::Job& job, const FileContents& sources);

}  // namespace faultline::cli
