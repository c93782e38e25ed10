#include "coordinator/memory/events.h"

namespace faultline::coordinator {

v1::Activity MakeActivity(const v1::Incident& incident, std::string type, std::string_view what) {
  v1::Activity event;
  event.set_type(std::move(type));
  event.set_text(
      fmt::format("Incident {} ({}) {}", incident.id(), incident.report().title(), what));
  event.set_repository(incident.repository());
  event.set_incident_id(incident.id());
  return event;
}

v1::Activity MakeActivity(const v1::MemoryTest& test, std::string type, std::string_view what,
                          const std::string& job_id) {
  v1::Activity event;
  event.set_type(std::move(type));
  event.set_text(fmt::format("Test {} ({}) {}", test.test().id(), test.title(), what));
  event.set_repository(test.repository());
  event.set_incident_id(test.test().incident_id());
  event.set_test_id(test.test().id());
  event.set_job_id(job_id);
  return event;
}

}  // namespace faultline::coordinator
