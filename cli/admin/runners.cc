#include <fmt/format.h>

#include <algorithm>

#include "cli/admin/admin.h"
#include "cli/admin/api_command.h"
#include "cli/admin/cells.h"
#include "common/clock.h"
#include "faultline/v1/fleet_service.pb.h"

namespace faultline::cli {
namespace {

Row RunnerRow(const v1::Runner& runner) {
  const bool ready = runner.state() == v1::Runner::STATE_READY;
  return {{runner.id(), Tone::kAccent},
          runner.name(),
          PoolLabel(runner.enrolment().pool(), runner.enrolment().hosted()),
          {EnumLabel(v1::Runner::State_Name(runner.state())), ready ? Tone::kGood : Tone::kWarning},
          runner.slots() == 0 ? "" : fmt::format("{} of {}", runner.busy_slots(), runner.slots()),
          fmt::format("{}", fmt::join(runner.labels(), ",")),
          runner.problem()};
}

Page ShowRunners(const v1::ListRunnersResponse& list) {
  std::vector<Row> rows;
  for (const v1::Runner& runner : list.runners()) rows.push_back(RunnerRow(runner));
  const bool any_problem = std::ranges::any_of(
      list.runners(), [](const v1::Runner& runner) { return !runner.problem().empty(); });
  return TableOrSentence(
      {"runner", "name", "pool", "state", "busy", "labels", any_problem ? "problem" : ""}, rows,
      "No runner is connected. `faultline runners token` makes a token to add one with.");
}

Page ShowRunner(const v1::Runner& runner) {
  return SentencePage(fmt::format("Runner {} is {}.", runner.id(),
                                  EnumLabel(v1::Runner::State_Name(runner.state()))));
}

void AddToken(Command& runners, const Console& console) {
  auto& token = ApiCommand<v1::CreateJoinTokenRequest, v1::Token>::Add(
      runners, "token", "Print a token with which one runner can join", console, SecretPage);
  struct Flags {
    absl::Duration lifetime;
    bool reusable = false;
    bool hosted = false;
  };
  Command& command = token.command();
  Flags& flags = command.NewFlags<Flags>();
  command.Add("--pool NAME", *token.request().mutable_enrolment()->mutable_pool(),
              "The pool that the runner joins (default: default)");
  command.Add("--hosted", flags.hosted, "The runner serves every tenant (operators only)");
  command.Add("--lifetime DURATION", flags.lifetime, "How long the token lasts (default: 1h)");
  command.Add("--reusable", flags.reusable, "Any number of runners can join until it is revoked");
  command.Examples({"faultline runners token > join.token",
                    "faultline runners token --pool linux --hosted --reusable"});
  token.BeforeCall([&flags](v1::CreateJoinTokenRequest& request) {
    const bool timed = flags.lifetime > absl::ZeroDuration();
    if (timed && flags.reusable) return BadInput("give --lifetime or --reusable, but not both");
    if (timed) *request.mutable_lifetime() = ToProto(flags.lifetime);
    if (flags.reusable) request.set_reusable(true);
    request.mutable_enrolment()->set_hosted(flags.hosted);
    return absl::OkStatus();
  });
}

template <typename Request>
Request& AddRunnerAction(Command& runners, const std::string& name, const std::string& description,
                         const Console& console) {
  auto& action =
      ApiCommand<Request, v1::Runner>::Add(runners, name, description, console, ShowRunner);
  action.command().Add("RUNNER", *action.request().mutable_id(), "The runner's id").Required();
  action.command().Examples({fmt::format("faultline runners {} 3f9a1c0b77de", name)});
  return action.request();
}

}  // namespace

void AddRunners(Command& program, const Console& console) {
  Command& runners = program.Subcommand("runners", "Add, list, drain or revoke runners");
  runners.Examples({"faultline runners token > join.token", "faultline runners list"});
  AddToken(runners, console);

  auto& list = ApiCommand<v1::ListRunnersRequest, v1::ListRunnersResponse>::Add(
      runners, "list", "List the connected runners", console, ShowRunners);
  bool& all = list.command().NewFlags<bool>();
  list.command().Add("--all", all, "Include offline and revoked runners");
  list.BeforeCall([&all](v1::ListRunnersRequest& request) {
    request.set_all(all);
    return absl::OkStatus();
  });

  AddRunnerAction<v1::DrainRunnerRequest>(runners, "drain", "Give a runner no more work", console);
  AddRunnerAction<v1::DrainRunnerRequest>(runners, "resume", "Give a drained runner work again",
                                          console)
      .set_resume(true);
  AddRunnerAction<v1::RevokeRunnerRequest>(runners, "revoke",
                                           "Revoke a runner's credential and leases", console);
}

}  // namespace faultline::cli
