#include "coordinator/forge/report.h"

#include <algorithm>
#include <utility>

#include "common/text.h"
#include "coordinator/forge/markdown.h"
#include "proof/wording.h"

namespace faultline::coordinator {
namespace {

using github::v1::CheckRun;
using v1::Check;

// GitHub takes 65,535 bytes in a summary, 140 characters in a status's description, 255 in an
// annotation's title and 64 KB in its message.
constexpr std::size_t kSummaryBytes = 60'000;
constexpr std::size_t kDescriptionBytes = 137;
constexpr std::size_t kTitleBytes = 250;
constexpr std::size_t kMessageBytes = 4000;
constexpr int kAnnotationsPerRequest = 50;
constexpr int kMaxAnnotations = 500;

bool IsGood(v1::Verdict verdict) {
  return verdict == v1::VERDICT_SAFE || verdict == v1::VERDICT_PASSED ||
         verdict == v1::VERDICT_SKIPPED;
}

// As against one that shows nothing either way.
bool FindsFault(v1::Verdict verdict) {
  return verdict == v1::VERDICT_RECUR || verdict == v1::VERDICT_WEAK ||
         verdict == v1::VERDICT_FLAKY;
}

bool IsGreen(const Check& check) {
  return check.state() == Check::STATE_PASSED || check.state() == Check::STATE_WAIVED;
}

std::string CheckTitle(const Check& check) {
  std::string verdict = check.verdict() == v1::VERDICT_UNSPECIFIED
                            ? "No verdict"
                            : proof::VerdictName(check.verdict());
  switch (check.state()) {
    case Check::STATE_RUNNING:
      return "Running";
    case Check::STATE_WAIVED:
      return "Waived: " + verdict;
    case Check::STATE_WARNED:
      return "Advisory: " + verdict;
    default:
      return verdict;
  }
}

// `neutral` satisfies a required check, so only an advisory guard gets it.
std::string ConclusionOf(const Check& check) {
  if (IsGreen(check)) return "success";
  if (check.state() == Check::STATE_WARNED) return "neutral";
  return FindsFault(check.verdict()) ? "failure" : "action_required";
}

// What needs attention comes first, so that it is never what gets cut.
std::vector<const v1::PartVerdict*> PartsOf(const v1::Job& job) {
  std::vector<const v1::PartVerdict*> parts;
  parts.reserve(job.parts_size());
  for (const v1::PartVerdict& part : job.parts()) parts.push_back(&part);
  std::ranges::stable_sort(parts, {}, [](const v1::PartVerdict* part) {
    return std::pair(!FindsFault(part->verdict()), IsGood(part->verdict()));
  });
  return parts;
}

std::string SummaryOf(const Report& report) {
  const Check& check = report.check;
  std::string text;
  if (check.state() == Check::STATE_WAIVED) {
    text += fmt::format("{} let this commit through: {}\n\n", Literal(check.waiver().author()),
                        Literal(check.waiver().reason()));
  }
  if (!check.reason().empty()) text += Literal(check.reason(), kMessageBytes) + "\n\n";
  if (!check.job_id().empty()) {
    text += fmt::format("This commit, merged into {}. For the runs: `faultline jobs show {}`\n\n",
                        Literal(ShortId(check.base())), check.job_id());
  }

  std::size_t left_out = report.job.parts_size();
  for (const v1::PartVerdict* part : PartsOf(report.job)) {
    std::string line = fmt::format("- **{}** {}", proof::VerdictName(part->verdict()),
                                   Literal(part->name(), kTitleBytes));
    line += part->reason().empty() ? "\n" : ": " + Literal(part->reason()) + "\n";
    if (text.size() + line.size() > kSummaryBytes) break;
    text += line;
    --left_out;
  }
  if (left_out > 0) text += fmt::format("- and {} more\n", left_out);
  return std::string(Trim(text));
}

// Annotations are plain text. A test that passed gets one only if its fix's own lines are touched.
void Annotate(const v1::PartVerdict& part, const Check& check, github::v1::Output& output) {
  const v1::Place& place = part.place();
  const bool good = IsGood(part.verdict());
  if (place.path().empty() || (good && part.risk() != v1::RISK_SAME_LINES)) return;
  const bool blocks = FindsFault(part.verdict()) && check.state() == Check::STATE_BLOCKED;

  github::v1::Annotation& annotation = *output.add_annotations();
  annotation.set_path(place.path());
  annotation.set_start_line(std::max(place.first_line(), 1U));
  annotation.set_end_line(std::max(place.last_line(), annotation.start_line()));
  annotation.set_annotation_level(good ? "notice" : blocks ? "failure" : "warning");
  annotation.set_title(Truncate(
      PrintableLine(proof::VerdictName(part.verdict()) + ": " + part.name()), kTitleBytes));
  annotation.set_message(Truncate(
      Printable(fmt::format("Memory test {} guards a fix here. {}", part.test_id(), part.reason())),
      kMessageBytes));
}

// The run, with as many of its annotations from `first` on as one request can carry.
CheckRun PieceOf(const CheckRun& run, int first) {
  CheckRun piece = run;
  auto& annotations = *piece.mutable_output()->mutable_annotations();
  annotations.DeleteSubrange(0, std::min(first, annotations.size()));
  while (annotations.size() > kAnnotationsPerRequest) annotations.RemoveLast();
  return piece;
}

// Each job has a run of its own, since annotations cannot be taken back.
absl::Status PublishCheckRun(CheckRun wanted, github::RepositoryApi& api) {
  ASSIGN_OR_RETURN(std::optional<CheckRun> run,
                   api.LatestCheckRun(wanted.head_sha(), wanted.name()));
  const int total = wanted.output().annotations_size();
  int sent = 0;
  bool same_text = true;
  if (run && run->external_id() == wanted.external_id()) {
    sent = static_cast<int>(run->output().annotations_count());
    same_text = run->conclusion() == wanted.conclusion() &&
                run->output().summary() == wanted.output().summary();
  } else {
    ASSIGN_OR_RETURN(run, api.CreateCheckRun(PieceOf(wanted, 0)));
    sent = kAnnotationsPerRequest;
  }

  wanted.clear_head_sha();
  for (; !same_text || sent < total; sent += kAnnotationsPerRequest) {
    RETURN_IF_ERROR(api.UpdateCheckRun(run->id(), PieceOf(wanted, sent)));
    same_text = true;
  }
  return absl::OkStatus();
}

}  // namespace

CheckRun CheckRunOf(const Report& report) {
  const Check& check = report.check;
  const bool running = check.state() == Check::STATE_RUNNING;
  CheckRun run;
  run.set_name(report.name);
  run.set_head_sha(report.commit);
  run.set_external_id(check.job_id().empty() ? "no job" : "job " + check.job_id());
  run.set_status(running ? "in_progress" : "completed");
  if (!running) run.set_conclusion(ConclusionOf(check));

  github::v1::Output& output = *run.mutable_output();
  output.set_title(CheckTitle(check));
  output.set_summary(SummaryOf(report));
  for (const v1::PartVerdict* part : PartsOf(report.job)) {
    if (output.annotations_size() < kMaxAnnotations) Annotate(*part, check, output);
  }
  return run;
}

github::v1::Status StatusOf(const Report& report) {
  const Check& check = report.check;
  github::v1::Status status;
  status.set_context(report.name);
  // There is no state for a warning, and green would say that all is well.
  if (check.state() == Check::STATE_RUNNING) {
    status.set_state("pending");
  } else if (IsGreen(check)) {
    status.set_state("success");
  } else {
    status.set_state(FindsFault(check.verdict()) ? "failure" : "error");
  }

  std::string text = CheckTitle(check);
  if (!check.job_id().empty()) text += fmt::format(" (job {})", check.job_id());
  text += ". " + (check.state() == Check::STATE_WAIVED ? check.waiver().reason() : check.reason());
  std::string line(Trim(PrintableLine(text)));
  // GitHub refuses a description with a character of four bytes, such as an emoji.
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (static_cast<unsigned char>(line[i]) >= 0xF0) line.replace(i, 4, "?");
  }
  status.set_description(Truncate(line, kDescriptionBytes));
  return status;
}

absl::Status Publish(const Report& report, github::RepositoryApi& api) {
  if (api.login().is_app()) return PublishCheckRun(CheckRunOf(report), api);
  const github::v1::Status wanted = StatusOf(report);
  ASSIGN_OR_RETURN(const auto shown, api.LatestStatus(report.commit, wanted.context()));
  if (shown && shown->state() == wanted.state() && shown->description() == wanted.description()) {
    return absl::OkStatus();
  }
  return api.AddStatus(report.commit, wanted);
}

}  // namespace faultline::coordinator
