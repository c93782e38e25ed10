// Writing Markdown that a forge (a code host such as GitHub) will render.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace faultline::coordinator {

// Returns untrusted text as a one-line code span, truncated to about `max_bytes`. Escaping is not
// enough: a forge finds mentions, issue numbers and links in rendered text, but never in code.
std::string CodeSpan(std::string_view text, std::size_t max_bytes = 1000);

}  // namespace faultline::coordinator
