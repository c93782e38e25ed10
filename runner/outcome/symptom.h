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

// Like Truncate, but `max_bytes` limits the size that the text will have after EscapeBytes has made
// it valid UTF-8. The text that is returned is not escaped yet.
std::string TruncateEscaped(std::string_view text, std::size_t max_bytes);

// Returns the problem's symptom, with its location and a source excerpt. It is at most 5 KiB.
v1::Symptom DescribeFully(const Problem& problem, const TreeView& tree,
                          const TestFilePredicate& is_test_file);

// Returns the problem's symptom with a shorter message and no excerpt. It is at most 1 KiB.
v1::Symptom DescribeBriefly(const Problem& problem, const TreeView& tree,
                            const TestFilePredicate& is_test_file);

// Records in the symptom the name, parameter or file that an error says does not exist.
void SetMissingName(const MissingName& missing_name, v1::Symptom& symptom);

// Clears the symptom's `missing` and `missing_name` fields.
void ClearMissingName(v1::Symptom& symptom);

}  // namespace faultline::runner
