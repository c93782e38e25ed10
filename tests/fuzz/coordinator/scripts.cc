#include "tests/fuzz/coordinator/scripts.h"

#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/text_format.h>

#include <algorithm>
#include <functional>
#include <map>

#include "absl/strings/strip.h"
#include "common/text.h"
#include "tests/fuzz/coordinator/fixture.h"
#include "tests/fuzz/coordinator/invariants.h"
#include "tests/sim/generators/examples.h"
#include "tests/support/testing.h"

namespace faultline::fuzz {
namespace {

constexpr std::size_t kMaxCalls = 16;
constexpr std::size_t kMaxMutationsPerLine = 8;

class IgnoredErrors final : public google::protobuf::io::ErrorCollector {
  void AddError(int /*line*/, int /*column*/, const std::string& /*message*/) override {}
};

uint64_t SeedOf(std::string_view word) {
  return std::hash<std::string_view>()(word);
}

// Removes the line's first word, and returns the choice that it names. An unknown word seeds a
// random choice.
template <typename Value>
const Value& TakeChoice(std::string_view& line, const std::map<std::string, Value>& choices) {
  const std::string word(line.substr(0, line.find(' ')));
  line.remove_prefix(word.size());
  const auto named = choices.find(word);
  return named != choices.end() ? named->second : sim::Rng(SeedOf(word)).OneOf(choices).second;
}

// If the line has a valid `{ TEXT }`, removes it and parses it into the message.
void TakeText(std::string_view& line, Message& message) {
  const std::size_t open = line.find('{');
  const std::size_t close = line.rfind('}');
  if (close == std::string_view::npos || open > close) return;
  IgnoredErrors errors;
  google::protobuf::TextFormat::Parser parser;
  parser.RecordErrorsTo(&errors);
  const std::unique_ptr<Message> parsed(message.New());
  if (!parser.ParseFromString(std::string(line.substr(open + 1, close - open - 1)), parsed.get())) {
    return;
  }
  message.CopyFrom(*parsed);
  line.remove_prefix(close + 1);
}

const sim::MutationOptions& FuzzOptions() {
  static const sim::MutationOptions options = {
      .words = {SharedFixture().other_tenants_lease.tenant(), sim::kHostileTenant, kSession,
                coordinator::kDefaultTenant, coordinator::kHostedOwner, sim::kModelFix},
      .max_text_bytes = 70'000,
      .max_copies = 100};
  return options;
}

template <typename Edited>
void ApplyLine(std::string_view line, Edited& message,
               void (*mutate)(Edited&, const sim::MutationOptions&, sim::Rng&)) {
  TakeText(line, message);
  std::vector<std::string_view> words = Split(line, ' ');
  std::erase_if(words, [](std::string_view word) { return word.empty() || word == "+"; });
  words.resize(std::min(words.size(), kMaxMutationsPerLine));
  for (const std::string_view word : words) {
    sim::Rng rng(SeedOf(word));
    mutate(message, FuzzOptions(), rng);
  }
}

// Returns an example request for each kind of job, and an empty request for each other method.
const std::map<std::string, const Message*>& RequestsByName() {
  static const auto requests = [] {
    std::map<std::string, const Message*> all;
    for (const coordinator::Method* method : OfflineMethods()) {
      all.emplace(absl::StripSuffix(method->request->GetDescriptor()->name(), "Request"),
                  method->request);
    }
    all.erase("CreateJob");
    for (const auto& [kind, request] : sim::ExampleJobs()) all.emplace(kind, &request);
    return all;
  }();
  return requests;
}

// Fills in the fields that depend on the coordinator's state: ids, leases and the next exchange.
void CompleteExample(Message& request, TenantClient& client) {
  const auto& type = *request.GetDescriptor();
  const auto& reflection = *request.GetReflection();
  if (&type == v1::ExchangeRequest::descriptor()) request.CopyFrom(client.NextExchange());
  if (const auto id = SharedFixture().ids.find(type.name()); id != SharedFixture().ids.end()) {
    reflection.SetString(&request, type.FindFieldByName("id"), id->second);
  }
  if (const auto* lease = type.FindFieldByName("lease")) {
    reflection.MutableMessage(&request, lease)
        ->CopyFrom(client.grants().empty() ? SharedFixture().other_tenants_lease
                                           : client.grants().front().lease());
    reflection.SetString(&request, type.FindFieldByName("session_id"), kSession);
  }
}

std::string_view EndOf(const v1::Job& job) {
  Expect(!Contains(job.reason(), "bug in Faultline"), "every plan can end");
  if (job.state() == v1::JOB_STATE_CONCLUDED) return "concluded";
  if (job.state() == v1::JOB_STATE_OPEN) return "waiting";
  return job.state() == v1::JOB_STATE_REFUSED ? "refused" : "aborted";
}

}  // namespace

std::string_view PlayResults(std::string_view script) {
  std::vector<std::string_view> lines = Split(script, '\n');
  CheckedCoordinator coordinator(SharedFixture().store);
  TenantClient client(coordinator, SharedFixture().hostile);

  v1::CreateJobRequest request = TakeChoice(lines.front(), sim::ExampleJobs());
  ApplyLine<Message>(lines.front(), request, sim::Mutate);
  const absl::StatusOr<v1::Job> created = client.CallFor<v1::Job>(request);
  if (!created.ok()) return "refused";

  std::size_t next = 1;
  client.CompleteAllTasks([&](const v1::Task& task, v1::TaskResult& result) {
    if (next == lines.size()) return;
    const std::string_view line = lines[next++];
    ApplyLine(line, result, sim::Distort);
    if (line.starts_with('+')) client.repository().Remember(task, result);
  });

  v1::GetJobRequest get;
  get.set_id(created->id());
  const v1::Job job = testing::Must(client.CallFor<v1::Job>(get));
  coordinator.Finish();
  return EndOf(job);
}

std::string_view PlayRequests(std::string_view script) {
  std::vector<std::string_view> lines = Lines(script);
  lines.resize(std::min(lines.size(), kMaxCalls));
  CheckedCoordinator coordinator(SharedFixture().store);
  TenantClient client(coordinator, SharedFixture().hostile);

  bool accepted = false;
  for (std::string_view line : lines) {
    const Message& example = *TakeChoice(line, RequestsByName());
    const std::unique_ptr<Message> request(example.New());
    request->CopyFrom(example);
    sim::FillExample(*request);
    CompleteExample(*request, client);
    ApplyLine<Message>(line, *request, sim::Mutate);
    accepted = client.Call(*request).ok();
  }
  coordinator.Finish();
  return accepted ? "accepted" : "refused";
}

}  // namespace faultline::fuzz
