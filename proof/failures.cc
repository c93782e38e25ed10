#include "proof/failures.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/symptoms.h"

namespace faultline::proof {
namespace {

bool FixAdds(const v1::Fix& fix, const std::string& name) {
  // A list of this length may have been truncated, so assume that the fix adds the name.
  if (fix.added_names_size() >= kMaxAddedNames) return true;
  return std::ranges::any_of(fix.added_names(),
                             [&name](const std::string& added) { return IsSameName(added, name); });
}

bool ArisesInTests(const v1::Symptom& symptom) {
  return symptom.origin() == v1::Symptom::ORIGIN_TEST ||
         symptom.origin() == v1::Symptom::ORIGIN_TEST_SUPPORT;
}

// Returns true if the path that an error names is one of the fix's source files. `path_in_error`
// may be relative to the test's folder, or start at the sandbox's root. It may also be a hash of
// the path, if the runner must not reveal names.
bool FixHasFile(const v1::Fix& fix, const std::string& path_in_error) {
  return std::ranges::any_of(fix.source_files(), [&](const std::string& path) {
    return ("/" + path_in_error).ends_with("/" + path) || path.ends_with("/" + path_in_error) ||
           NameDigest(path) == path_in_error;
  });
}

}  // namespace

bool IsAbsence(const v1::Symptom& symptom) {
  return symptom.missing() != v1::Symptom::MISSING_UNSPECIFIED;
}

bool TestLacksAName(const v1::Symptom& symptom) {
  return ArisesInTests(symptom) && (symptom.missing() == v1::Symptom::MISSING_NAME ||
                                    symptom.missing() == v1::Symptom::MISSING_PARAMETER);
}

bool UsesANewName(const v1::Symptom& symptom, const v1::Fix& fix) {
  if (!IsAbsence(symptom) || symptom.origin() == v1::Symptom::ORIGIN_SOURCE) return false;
  if (symptom.missing() == v1::Symptom::MISSING_FILE) {
    return FixHasFile(fix, symptom.missing_name());
  }
  // If the error is an undefined name in the test's own code, the name always counts as new. So
  // does a missing parameter, since a positional one has no name to look up in the fix. A missing
  // member may be an ordinary bug, and so may a missing name whose error has no known location, so
  // these two count only if the fix adds that name.
  return TestLacksAName(symptom) || symptom.missing() == v1::Symptom::MISSING_PARAMETER ||
         FixAdds(fix, symptom.missing_name());
}

bool TestLacksAFile(const v1::Symptom& symptom) {
  return symptom.missing() == v1::Symptom::MISSING_FILE &&
         symptom.origin() != v1::Symptom::ORIGIN_SOURCE;
}

v1::Failure Signature(const v1::Failure& failure, const v1::RunResult& run) {
  v1::Failure signature;
  signature.set_case_id(failure.case_id());
  signature.set_kind(failure.kind());
  v1::Symptom& symptom = *signature.mutable_symptom();
  const bool only_a_code =
      run.evidence() == v1::EVIDENCE_EXIT_CODE && failure.kind() == v1::FAILURE_KIND_UNSPECIFIED;
  symptom.set_type(only_a_code ? fmt::format("exit code {}", run.exit_code())
                               : failure.symptom().type());
  if (!IsAbsence(failure.symptom())) return signature;

  symptom.set_missing(failure.symptom().missing());
  // A file's path is not kept, because it may be a temporary one.
  if (symptom.missing() != v1::Symptom::MISSING_FILE) {
    symptom.set_missing_name(NameDigest(failure.symptom().missing_name()));
  }
  return signature;
}

bool IsSameFailureKind(const v1::Failure& then, const v1::Failure& now) {
  return then.kind() == now.kind() && IsSameName(then.symptom().type(), now.symptom().type()) &&
         then.symptom().missing() == now.symptom().missing() &&
         then.symptom().missing_name() == now.symptom().missing_name();
}

bool HasNoCases(const v1::RunResult& run) {
  return run.evidence() == v1::EVIDENCE_EXIT_CODE || run.evidence() == v1::EVIDENCE_TEST_SCRIPT ||
         run.evidence() == v1::EVIDENCE_TEST_PROGRAM;
}

}  // namespace faultline::proof
