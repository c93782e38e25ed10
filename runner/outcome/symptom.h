// Converts a Problem (an error as a test tool reported it) to a Symptom, the size-limited
// description of a failure in a RunResult.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "faultline/v1/run.pb.h"
#include "runner/tools/messages.h"
#include "runner/tools/report.h"
#include "runner/tools/tool.h"

namespace faultline::runner {

// Like Truncate, but `max_bytes` limits the size of the text after it is escaped as UTF-8.
std::string TruncateEscaped(std::string_view text, std::size_t max_bytes);

// Returns the problem's symptom, with its location and a source excerpt. It is at most 5 KiB.
v1::Symptom DescribeFully(const Problem& problem, const TreeView& tree,
                          const TestFilePredicate& is_test_file);

// Returns the problem's symptom with a shorter message and no excerpt. It is at most 1 KiB.
v1::Symptom DescribeBriefly(const Problem& problem, const TreeView& tree,
                            const TestFilePredicate& is_test_file);

void SetMissingName(const MissingName& missing_name, v1::Symptom& symptom);

// Clears the symptom's `missing` and `missing_name` fields.
void ClearMissingName(v1::Symptom& symptom);

}  // namespace faultline::runner
