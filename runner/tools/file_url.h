// Converts `file:` URLs to paths.
#pragma once

#include <string>
#include <string_view>

namespace faultline::runner {

// Returns the URL's percent-decoded path, or an empty string unless it starts with "file://".
std::string PathOfFileUrl(std::string_view url);

}  // namespace faultline::runner
