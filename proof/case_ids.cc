#include "proof/case_ids.h"

#include <algorithm>
#include <array>
#include <map>

#include "absl/strings/ascii.h"
#include "common/text.h"

namespace faultline::proof {
namespace {

constexpr std::string_view kWildcard = "<*>";
constexpr std::string_view kOpeners = "[({\"";
constexpr std::string_view kClosers = "])}\"";

// Returns, for each position of the text, the position that closes the bracket or quote there, or
// npos.
std::vector<std::size_t> FindClosers(std::string_view text) {
  std::vector<std::size_t> closers(text.size(), std::string_view::npos);
  std::array<std::vector<std::size_t>, kOpeners.size()> open;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t closes = kClosers.find(text[at]);
    if (closes != std::string_view::npos && !open[closes].empty()) {
      closers[open[closes].back()] = at;
      open[closes].pop_back();
    }
    const std::size_t opens = kOpeners.find(text[at]);
    if (opens != std::string_view::npos) open[opens].push_back(at);
  }
  return closers;
}

// Hyphens count as word characters, so that a UUID or a date is one word.
std::string_view LeadingWord(std::string_view text) {
  const auto* end =
      std::ranges::find_if_not(text, [](char c) { return absl::ascii_isalnum(c) || c == '-'; });
  return text.substr(0, end - text.begin());
}

std::set<std::string_view> CaseIdsOf(const v1::RunResult& run) {
  std::set<std::string_view> ids(run.passed_cases().begin(), run.passed_cases().end());
  for (const v1::Failure& failure : run.failures()) ids.insert(failure.case_id());
  return ids;
}

bool ListTheSameIds(const v1::RunResult* one, const v1::RunResult* other) {
  return std::ranges::equal(one->passed_cases(), other->passed_cases()) &&
         std::ranges::equal(one->failures(), other->failures(), {}, &v1::Failure::case_id,
                            &v1::Failure::case_id);
}

}  // namespace

std::string IdPattern(std::string_view id) {
  const std::vector<std::size_t> closers = FindClosers(id);
  std::string pattern;
  for (std::size_t at = 0; at < id.size();) {
    const std::string_view word = LeadingWord(id.substr(at));
    if (!word.empty()) {
      pattern += std::ranges::any_of(word, absl::ascii_isdigit) ? kWildcard : word;
      at += word.size();
      continue;
    }
    pattern += id[at];
    if (closers[at] != std::string_view::npos) {
      at = closers[at];
      pattern += kWildcard;
      pattern += id[at];
    }
    ++at;
  }
  return pattern;
}

VaryingIds::VaryingIds(const std::vector<const v1::RunResult*>& repeats) {
  if (std::ranges::adjacent_find(repeats, std::not_fn(ListTheSameIds)) == repeats.end()) return;

  std::map<std::string_view, int> runs_with_id;
  for (const v1::RunResult* run : repeats) {
    for (const std::string_view id : CaseIdsOf(*run)) ++runs_with_id[id];
  }
  // A pattern varies if every run has an id of that pattern which no other run has.
  std::map<std::string, std::set<std::size_t>> runs_with_own_id;
  for (std::size_t index = 0; index < repeats.size(); ++index) {
    for (const std::string_view id : CaseIdsOf(*repeats[index])) {
      if (runs_with_id[id] > 1) {
        constant_.emplace(id);
      } else {
        runs_with_own_id[IdPattern(id)].insert(index);
      }
    }
  }
  for (const auto& [pattern, runs] : runs_with_own_id) {
    if (runs.size() == repeats.size()) patterns_.insert(pattern);
  }
}

VaryingIds::VaryingIds(const v1::RememberedTest& test) {
  for (const v1::Failure& failure : test.failures()) {
    (Contains(failure.case_id(), kWildcard) ? patterns_ : constant_).insert(failure.case_id());
  }
}

v1::RunResult VaryingIds::Normalize(v1::RunResult run) const {
  if (empty()) return run;
  const auto normalize = [this](std::string& id) {
    std::string pattern = IdPattern(id);
    if (!constant_.contains(id) && patterns_.contains(pattern)) id = std::move(pattern);
  };
  auto& passed = *run.mutable_passed_cases();
  auto& failures = *run.mutable_failures();
  for (std::string& id : passed) normalize(id);
  for (v1::Failure& failure : failures) normalize(*failure.mutable_case_id());
  std::sort(passed.begin(), passed.end());
  std::stable_sort(failures.pointer_begin(), failures.pointer_end(),
                   [](const v1::Failure* one, const v1::Failure* other) {
                     return one->case_id() < other->case_id();
                   });
  return run;
}

bool MayHaveVaryingIds(const v1::RunResult& red, const v1::RunResult& green) {
  const std::set<std::string_view> in_green = CaseIdsOf(green);
  std::set<std::string> patterns;
  for (const v1::Failure& failure : red.failures()) {
    if (!in_green.contains(failure.case_id())) patterns.insert(IdPattern(failure.case_id()));
  }
  if (patterns.empty()) return false;
  const std::set<std::string_view> in_red = CaseIdsOf(red);
  return std::ranges::any_of(green.passed_cases(), [&](const std::string& id) {
    return !in_red.contains(id) && patterns.contains(IdPattern(id));
  });
}

}  // namespace faultline::proof
