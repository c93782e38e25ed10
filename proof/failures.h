// Classifies and compares test failures. A symptom is the description of one error: its type, its
// message, the code in which it arose, and what was missing, if anything.
#pragma once

#include "faultline/v1/inspect.pb.h"
#include "faultline/v1/run.pb.h"

namespace faultline::proof {

// Returns true if the error is that a name, member, parameter or file is missing.
bool IsAbsence(const v1::Symptom& symptom);

// Returns true if the test used a name or parameter that does not exist, and so observed no
// behaviour.
bool TestLacksAName(const v1::Symptom& symptom);

// Returns true if the test failed before the fix only because it uses a name that the fix adds.
bool UsesANewName(const v1::Symptom& symptom, const v1::Fix& fix);

// Returns true if the test itself, and not the source, failed to open a file.
bool TestLacksAFile(const v1::Symptom& symptom);

// Returns the failure's signature, which is the form in which it is stored with a proven test: its
// case id, and the fields that IsSameFailureKind compares.
v1::Failure Signature(const v1::Failure& failure, const v1::RunResult& run);

// Returns true if two signatures are the same kind of failure. Case ids are ignored.
bool IsSameFailureKind(const v1::Failure& then, const v1::Failure& now);

// Returns true if the run was judged as a whole, without a report of its cases.
bool HasNoCases(const v1::RunResult& run);

}  // namespace faultline::proof
