// Exports a mutation job for other tools' report viewers.
#pragma once

#include <map>
#include <string>

#include "absl/status/statusor.h"
#include "faultline/v1/job.pb.h"

namespace faultline::cli {

// Maps paths to the files' content.
using FileContents = std::map<std::string, std::string>;

// Returns a concluded mutation job as JSON in Stryker's mutation testing report format, version 2.
// For a file that `sources` lacks, the report has only the mutated lines.
absl::StatusOr<std::string> MutationReport(const v1::Job& job, const FileContents& sources);

}  // namespace faultline::cli
