#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace faultline::coordinator {

// Untrusted text as a code span on one line, cut to about `max_bytes`. Escaping would not do: a
// forge finds mentions, issue numbers and links in the rendered text, but never in code.
std::string Literal(std::string_view text, std::size_t max_bytes = 1000);

}  // namespace faultline::coordinator
