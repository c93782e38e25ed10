#include "tests/sim/world/truth.h"

#include <fmt/core.h>

#include <array>
#include <string_view>

#include "tests/proof/support/history.h"

namespace faultline::sim {
namespace {

constexpr std::string_view kSound = "sound";
constexpr std::string_view kToothless = "toothless";
constexpr std::string_view kBroken = "broken";
constexpr std::string_view kMissing = "missing";
// Any other name spells a history, in the letters of testing::History.

std::string_view NameIn(const v1::Repository& repository) {
  return std::string_view(repository.url()).substr(repository.url().rfind('/') + 1);
}

}  // namespace

std::string OrganisationOf(const std::string& tenant) {
  return fmt::format("https://git.example.com/{}/", tenant);
}

v1::JobSpec AnyQuestion(const std::string& tenant, Dice& dice) {
  static constexpr std::array kProofs = {kSound, kSound, kToothless, kBroken, kMissing};
  v1::JobSpec spec;
  std::string name;
  if (dice.Percent(25)) {
    spec.mutable_bisection()->mutable_fix()->set_revision("fix");
    name.append(dice.Between(1, 3), 'g');
    name.append(dice.Between(1, 5), 'b');
  } else {
    spec.mutable_time_travel()->mutable_fix()->set_revision("fix");
    name = dice.OneOf(kProofs);
  }
  spec.mutable_repository()->set_url(OrganisationOf(tenant) + name);
  spec.mutable_command()->add_argv("pytest");
  return spec;
}

v1::TaskResult TrueAnswer(const v1::Task& task) {
  const std::string_view name = NameIn(task.repository());
  if (name == kMissing) return testing::Parse<v1::TaskResult>("refusal: 'there is no such fix'");
  if (name != kSound && name != kToothless && name != kBroken) {
    return testing::History(name)("", task);
  }
  if (task.has_inspect()) return testing::TheFix();
  const bool fails = name == kBroken || (name == kSound && task.run().tree().commit() == "before");
  return fails ? testing::Failed() : testing::Passed();
}

bool TellsTheTruth(const v1::Job& job) {
  const std::string_view name = NameIn(job.spec().repository());
  if (name == kMissing) return job.state() == v1::JOB_STATE_REFUSED;
  if (name == kSound) return job.verdict() == v1::VERDICT_PROVEN;
  if (name == kToothless) return job.verdict() == v1::VERDICT_REJECTED;
  if (name == kBroken) return job.verdict() == v1::VERDICT_UNPROVEN;
  return job.verdict() == v1::VERDICT_FOUND &&
         job.epicenter().commit() == fmt::format("m{}", name.find('b'));
}

bool DrawsNoConclusion(const v1::Job& job) {
  return job.state() == v1::JOB_STATE_ABORTED || job.verdict() == v1::VERDICT_UNPROVEN ||
         job.verdict() == v1::VERDICT_NARROWED || job.verdict() == v1::VERDICT_INCONCLUSIVE;
}

}  // namespace faultline::sim
