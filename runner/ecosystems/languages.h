// Wrappers for the algorithms of runner/syntax that choose the language from a file's path.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include "common/status.h"
#include "faultline/v1/tree.pb.h"
#include "runner/ecosystems/aspects/ecosystem.h"
#include "runner/syntax/inline_tests.h"
#include "runner/syntax/language.h"

namespace faultline::runner {

// Returns the language for the file's extension, or null if there is no grammar for it.
const Language* LanguageOf(std::string_view path);
// Returns the Ecosystem (all of Faultline's support) for the file's language, or null if there is
// no grammar for it.
const Ecosystem* EcosystemOf(std::string_view path);

// Calls Language::isolate, which removes all but the named tests. Returns InvalidArgument if the
// file's language does not support it.
absl::StatusOr<std::string> IsolateTests(const v1::IsolateTest& edit, std::string_view content);

// Returns true if the file's language supports tests inside source files.
bool MayHoldInlineTests(std::string_view path);
// Returns true if the file's language usually keeps its tests inside source files.
bool UsuallyHoldsInlineTests(std::string_view path);

// Inline tests are tests inside a source file, such as a Rust `#[cfg(test)]` module. These
// functions tell whether a file has any, tell whether a change touched its tests or its source, and
// combine the source of one version with the tests of another. They call MixedFile's HasTests,
// Compare and WithTestsFrom. A file whose language has no inline tests is treated as all source.
bool HasInlineTests(std::string_view path, std::string_view content);
InlineChange CompareInlineTests(std::string_view path, std::string_view before,
                                std::string_view after);
std::string ReplaceInlineTests(std::string_view path, std::string_view source_from,
                               std::string_view tests_from);

// Returns true for a source file that contains tests. Returns false if its name or content shows
// that it is a test file.
bool IsSourceWithInlineTests(std::string_view path, std::string_view content);

// Returns true if the 1-based line is part of an inline test or of an example in a doc comment.
bool IsInlineTestLine(std::string_view path, std::string_view content, uint32_t line);

}  // namespace faultline::runner
