#include "runner/sandbox/shim/protocol.h"

#include "runner/trace/fields.h"

namespace faultline::shim {
namespace {

template <typename Codec>
void VisitPlan(Codec& field, Plan& plan) {
  field.List(plan.steps, [&](Step& step) {
    field.List(step.argv, field);
    field.List(step.env, field);
    field(step.directory);
    field(step.output_fd);
    field(step.service);
    field(step.port);
  });
  field.List(plan.cgroup_fds, field);
  field(plan.max_file_bytes);
  field(plan.max_processes);
  field(plan.collect_from);
  field(plan.collect_to);
  field(plan.observed_folder);
  field(plan.observe_paths);
}

}  // namespace

std::string Encode(Plan plan) {
  runner::FieldWriter writer;
  VisitPlan(writer, plan);
  return writer.bytes();
}

Plan Decode(std::string_view bytes) {
  Plan plan;
  runner::FieldReader reader(bytes);
  VisitPlan(reader, plan);
  return plan;
}

}  // namespace faultline::shim
