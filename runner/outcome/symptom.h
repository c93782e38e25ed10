#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "faultline/v1/run.pb.h"
#include "runner/tools/messages.h"
#include "runner/tools/report.h"
#include "runner/tools/tool.h"

namespace faultline::runner {

// As Truncate, but counting the bytes that the text takes once it is escaped for the wire.
std::string TruncateEscaped(std::string_view text, std::size_t max_bytes);

// With its place in the project and the lines around that. At most 5 KiB.
v1::Symptom DescribeFully(const Problem& problem, const TreeView& tree,
                          const TestFilePredicate& is_test_file);

// Without those lines, and with a shorter message. At most 1 KiB.
v1::Symptom DescribeBriefly(const Problem& problem, const TreeView& tree,
                            const TestFilePredicate& is_test_file);

void SetMissingName(const MissingName& missing_name, v1::Symptom& symptom);

// Takes out the claim that something is missing.
void ClearMissingName(v1::Symptom& symptom);

}  // namespace faultline::runner
