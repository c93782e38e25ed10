// Builds the events of a tenant's activity feed that are about incidents (recorded bugs) and their
// stored regression tests.
#pragma once

#include <string>
#include <string_view>

#include "coordinator/memory/feed.h"

namespace faultline::coordinator {

// The event's text is "Incident ID (TITLE) ", followed by `what`.
v1::Activity MakeActivity(const v1::Incident& incident, std::string type, std::string_view what);

// The event's text is "Test ID (TITLE) ", followed by `what`.
v1::Activity MakeActivity(const v1::MemoryTest& test, std::string type, std::string_view what,
                          const std::string& job_id = "");

}  // namespace faultline::coordinator
