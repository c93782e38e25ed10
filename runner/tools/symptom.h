#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "faultline/v1/run.pb.h"
#include "runner/tools/report.h"
#include "runner/tools/tree_view.h"

namespace faultline::runner {

// The name, module or parameter whose absence `message` complains of, in the words of Python,
// JavaScript, Go, Rust or C++. Empty if that is not its complaint.
std::string MissingName(std::string_view message);

// As Truncate, but counting the bytes that the text takes once it is escaped for the wire.
std::string Clip(std::string_view text, std::size_t max_bytes);

// With its place in the project and the lines around that. At most 5 KiB.
v1::Symptom DescribeFully(const Problem& problem, const TreeView& tree);

// Without reading the tree. At most 1 KiB.
v1::Symptom DescribeBriefly(const Problem& problem);

}  // namespace faultline::runner
