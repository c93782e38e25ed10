// runner/syntax's algorithms, with the language chosen by a file's path.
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

// By the file's extension. Null if no grammar reads it.
const Language* LanguageOf(std::string_view path);
// The ecosystem of that language, or null.
const Ecosystem* EcosystemOf(std::string_view path);

// As Language::isolate. Bad input if the module's language has no such support.
absl::StatusOr<std::string> IsolateTests(const v1::IsolateTest& edit, std::string_view content);

// Whether the file's language allows for tests within source files.
bool MayHoldInlineTests(std::string_view path);
// Whether that is also where its tests usually are.
bool UsuallyHoldsInlineTests(std::string_view path);

// As the methods of MixedFile. A file in any other language is all source.
bool HasInlineTests(std::string_view path, std::string_view content);
InlineChange CompareInlineTests(std::string_view path, std::string_view before,
                                std::string_view after);
std::string ReplaceInlineTests(std::string_view path, std::string_view source_from,
                               std::string_view tests_from);

// Whether the file is source with tests in it, and not a file of tests by its name or its content.
bool IsSourceWithInlineTests(std::string_view path, std::string_view content);

// Whether the line, counted from 1, is part of an inline test or of an example in a doc comment.
bool IsInlineTestLine(std::string_view path, std::string_view content, uint32_t line);

}  // namespace faultline::runner
