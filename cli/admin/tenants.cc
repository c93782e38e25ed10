// `faultline tenants` and `faultline repos`. A pinned repository's tasks run only on the tenant's
// own runners, and never on hosted ones (which all tenants share).

#include <cmath>
#include <type_traits>

#include "absl/strings/numbers.h"
#include "cli/admin/admin.h"
#include "cli/admin/api_command.h"
#include "cli/admin/cells.h"
#include "common/clock.h"
#include "common/text.h"
#include "faultline/v1/archive_service.pb.h"

namespace faultline::cli {
namespace {

Row TenantRow(const v1::Tenant& tenant) {
  const v1::TenantLimits& limits = tenant.limits();
  const bool has_quota = FromProto(limits.monthly_quota()) > absl::ZeroDuration();
  const bool active = tenant.state() == v1::Tenant::STATE_ACTIVE;
  return {
      tenant.name(),
      {EnumLabel(v1::Tenant::State_Name(tenant.state())), active ? Tone::kGood : Tone::kWarning},
      has_quota ? Hours(limits.monthly_quota()) : "no limit",
      limits.max_running() > 0 ? std::to_string(limits.max_running()) : "no limit"};
}

Page ShowTenants(const v1::ListTenantsResponse& list) {
  std::vector<Row> rows;
  for (const v1::Tenant& tenant : list.tenants()) rows.push_back(TenantRow(tenant));
  return TableOrSentence({"tenant", "state", "hours a month", "running tasks"}, rows,
                         "There are no tenants.");
}

Page ShowTenant(const v1::Tenant& tenant) {
  v1::ListTenantsResponse list;
  *list.add_tenants() = tenant;
  return ShowTenants(list);
}

Page ShowPins(const v1::Tenant& tenant) {
  std::vector<Row> rows;
  for (const std::string& pin : tenant.pinned_repositories()) rows.push_back({pin});
  return TableOrSentence({"pinned to self-hosted runners"}, rows, "No repository is pinned.");
}

struct LimitFlags {
  std::string hours;
  std::string running;
};

absl::Status SetLimits(const LimitFlags& flags, bool required, v1::TenantLimits& limits) {
  if (required && flags.hours.empty() && flags.running.empty()) {
    return BadInput("say what to change: --quota-hours or --max-running");
  }
  if (!flags.hours.empty()) {
    double hours = 0;
    if (!absl::SimpleAtod(flags.hours, &hours) || std::isnan(hours) || hours < 0 || hours > 1e7) {
      return BadInput("--quota-hours {} should be a number of hours, such as 500", flags.hours);
    }
    *limits.mutable_monthly_quota() = ToProto(hours * absl::Hours(1));
  }
  if (!flags.running.empty()) {
    uint32_t running = 0;
    if (!absl::SimpleAtoi(flags.running, &running)) {
      return BadInput("--max-running {} should be a whole number", flags.running);
    }
    limits.set_max_running(running);
  }
  return absl::OkStatus();
}

template <typename Request>
void AddTenantAction(Command& tenants, const std::string& name, const std::string& description,
                     const Console& console) {
  auto& action =
      ApiCommand<Request, v1::Tenant>::Add(tenants, name, description, console, ShowTenant);
  Command& command = action.command();
  command.Add("NAME", *action.request().mutable_name(), "The tenant").Required();
  if constexpr (requires { action.request().limits(); }) {
    LimitFlags& flags = command.NewFlags<LimitFlags>();
    command.Add("--quota-hours N", flags.hours, "Sandbox hours a month, or 0 for no limit");
    command.Add("--max-running N", flags.running, "Tasks at once, or 0 for no limit");
    action.BeforeCall([&flags](Request& request) {
      return SetLimits(flags, std::is_same_v<Request, v1::UpdateTenantRequest>,
                       *request.mutable_limits());
    });
  }
}

absl::StatusOr<int> Export(Connection& connection, const Stream& out) {
  const auto print = [&out](const v1::ExportTenantResponse& piece) {
    for (const v1::ExportedItem& item : piece.items()) RETURN_IF_ERROR(out.PrintJsonLine(item));
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(connection.client().Read<v1::ExportTenantResponse>(v1::ExportTenantRequest(),
                                                                     print, connection.stop()));
  return kExitGood;
}

}  // namespace

void AddTenants(Command& program, const Console& console) {
  Command& tenants = program.Subcommand("tenants", "Manage the organisations that share a fleet");
  tenants.Examples({"faultline tenants create shop --quota-hours 500 --max-running 20",
                    "faultline tenants export shop > shop.jsonl"});
  AddTenantAction<v1::CreateTenantRequest>(tenants, "create", "Add a tenant", console);
  ApiCommand<v1::ListTenantsRequest, v1::ListTenantsResponse>::Add(
      tenants, "list", "List the tenants", console, ShowTenants);
  AddTenantAction<v1::UpdateTenantRequest>(tenants, "update", "Change a tenant's limits", console);
  AddTenantAction<v1::SuspendTenantRequest>(
      tenants, "suspend", "Cancel a tenant's jobs and refuse its tokens", console);
  AddTenantAction<v1::ResumeTenantRequest>(tenants, "resume", "End a suspension", console);
  AddTenantAction<v1::DeleteTenantRequest>(tenants, "delete",
                                           "Erase a suspended tenant permanently", console);

  Command& exporter = tenants.Subcommand("export", "Print all of a tenant's data as JSON lines");
  ConnectionFlags& flags = exporter.NewFlags<ConnectionFlags>();
  std::string& name = exporter.NewFlags<std::string>();
  exporter.Add("NAME", name, "The tenant (default: yours)");
  AddConnectionFlags(exporter, flags);
  exporter.OnRun([&] {
    if (!name.empty()) flags.endpoint.tenant = name;
    return Connection::With<int>(flags, console.interrupt, [&](Connection& connection) {
      return Export(connection, console.out);
    });
  });
}

void AddRepos(Command& program, const Console& console) {
  Command& repos = program.Subcommand("repos", "Keep private code on your own runners");
  repos.Examples({"faultline repos pin https://git.example.com/shop"});
  for (const bool unpin : {false, true}) {
    auto& pin = ApiCommand<v1::PinRepositoryRequest, v1::Tenant>::Add(
        repos, unpin ? "unpin" : "pin",
        unpin ? "Let hosted runners take a repository's tasks again"
              : "Give a repository's tasks to self-hosted runners only",
        console, ShowPins);
    pin.request().set_unpin(unpin);
    pin.command()
        .Add("URL", *pin.request().mutable_url(), "A repository, or the organisation that holds it")
        .Required();
  }
  ApiCommand<v1::GetTenantRequest, v1::Tenant>::Add(repos, "pins", "List the pinned repositories",
                                                    console, ShowPins);
}

}  // namespace faultline::cli
