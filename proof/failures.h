// What a failure is evidence of.
#pragma once

#include "faultline/v1/inspect.pb.h"
#include "faultline/v1/run.pb.h"

namespace faultline::proof {

// Whether the complaint is that a name, member, parameter or file is absent.
bool IsAbsence(const v1::Symptom& symptom);

// Whether the test asked for a name or parameter that is not there, and so saw no behaviour.
bool TestLacksAName(const v1::Symptom& symptom);

// Whether the test failed before the fix only because it uses a name that the fix adds.
bool UsesANewName(const v1::Symptom& symptom, const v1::Fix& fix);

// Whether the test itself, and not the source, failed to open a file.
bool TestLacksAFile(const v1::Symptom& symptom);

// The failure as the memory keeps it: its case, and the fields that IsSameFailureKind compares.
v1::Failure Signature(const v1::Failure& failure, const v1::RunResult& run);

// Whether the failure `now` is of the kind of `then`, in whatever case. Both are signatures.
bool IsSameFailureKind(const v1::Failure& then, const v1::Failure& now);

// Whether the run was judged as a whole, with no report of its cases.
bool HasNoCases(const v1::RunResult& run);

}  // namespace faultline::proof
