// The memory's own events for the feed. docs/memory.md lists their types.
#pragma once

#include <string>
#include <string_view>

#include "coordinator/memory/feed.h"

namespace faultline::coordinator {

// `what` follows "Incident 3 (Charged at 100)".
v1::Activity MakeActivity(const v1::Incident& incident, std::string type, std::string_view what);

// `what` follows "Test 7 (Charged at 100)".
v1::Activity MakeActivity(const v1::MemoryTest& test, std::string type, std::string_view what,
                          const std::string& job_id = "");

}  // namespace faultline::coordinator
