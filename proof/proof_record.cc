#include "proof/proof_record.h"

#include <algorithm>

#include "common/messages.h"
#include "common/text.h"
#include "proof/failures.h"
#include "proof/fix_files.h"

namespace faultline::proof {
namespace {

constexpr int kMaxFailuresKept = 10;

std::string NameOf(const v1::TestCommand& command, const v1::RunResult& red) {
  const std::string& only_case = red.failures(0).case_id();
  if (red.failures_size() == 1 && !only_case.empty()) return only_case;
  return ShellJoin(ToVector(command.argv()));
}

void AddFiles(const v1::Fix& fix, const v1::FixSpec& wanted, const v1::KeptFiles& kept,
              v1::RememberedTest& test) {
  *test.mutable_source_files() = fix.source_files();
  *test.mutable_test_files() = fix.test_files();
  *test.mutable_inline_test_files() = fix.inline_test_files();
  for (const v1::PutFile& draft : wanted.drafts()) {
    // A draft is a test file that was uploaded with the job. `kept` holds copies of the fix
    // commit's test files. A draft that equals its copy is stored as that copy, and not as a draft.
    const auto copy = std::ranges::find(kept.files(), draft.path(), &v1::PutFile::path);
    if (copy != kept.files().end() && copy->digest() == draft.digest()) continue;
    *test.add_drafts() = draft;
    if (std::ranges::count(test.test_files(), draft.path()) == 0) test.add_test_files(draft.path());
  }
  for (const v1::PutFile& copy : kept.files()) {
    if (std::ranges::count(test.drafts(), copy.path(), &v1::PutFile::path) == 0) {
      *test.add_copies() = copy;
    }
  }
}

}  // namespace

bool RecordProof(Planner& planner, const v1::Fix& fix, const v1::FixSpec& wanted,
                 const v1::TestCommand& command, const v1::RunResult& red) {
  const v1::KeptFiles* kept = KeepFiles(planner, fix, ToVector(fix.test_files()));
  if (kept == nullptr) return false;

  v1::RememberedTest& test = *planner.findings().add_proofs();
  test.set_name(NameOf(command, red));
  *test.mutable_command() = command;
  test.set_fix_commit(fix.commit().id());
  test.set_before_commit(fix.before().id());
  AddFiles(fix, wanted, *kept, test);
  for (const v1::Failure& failure : red.failures()) {
    if (test.failures_size() == kMaxFailuresKept) break;
    *test.add_failures() = Signature(failure, red);
  }
  return true;
}

}  // namespace faultline::proof
