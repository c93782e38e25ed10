// An exported memory is a JSON file of a repository's proven regression tests.

#include "cli/commands/exported_memory.h"

#include "common/encoding.h"
#include "common/ids.h"
#include "common/messages.h"
#include "common/text.h"
#include "faultline/v1/memory.pb.h"

namespace faultline::cli {
namespace {

absl::StatusOr<v1::ExportedMemory> Parse(std::string_view bytes) {
  ASSIGN_OR_RETURN(const std::string text, DecodeText(bytes));
  v1::ExportedMemory memory;
  RETURN_IF_ERROR(FromJson(text, memory));
  if (memory.format_version() > kExportFormatVersion) {
    return BadInput("a newer Faultline wrote it, in format {}; upgrade this one",
                    memory.format_version());
  }
  if (memory.format_version() == 0 || memory.tests().empty()) {
    return BadInput("it holds no tests; write it with `faultline memory export`");
  }
  return memory;
}

absl::Status Attach(std::string_view bytes, Submission& submission) {
  ASSIGN_OR_RETURN(v1::ExportedMemory memory, Parse(bytes));
  for (v1::RememberedTest& test : *memory.mutable_tests()) {
    UnescapeStrings(test);
    // `drafts` and `copies` are the test's stored files: those that differ from the fix commit's,
    // and copies of the others. The export holds their content, by digest.
    for (const auto* files : {&test.drafts(), &test.copies()}) {
      for (const v1::PutFile& file : *files) {
        const auto content = memory.files().find(file.digest());
        if (content == memory.files().end() || Sha256(content->second) != file.digest()) {
          return BadInput("its copy of {} is missing or damaged; export the memory again",
                          file.path());
        }
        RETURN_IF_ERROR(submission.Attach(content->second, file.path()).status());
      }
    }
  }
  submission.spec().mutable_tests()->Swap(memory.mutable_tests());
  // This tells the coordinator to run these tests instead of its own stored ones.
  submission.spec().mutable_guard()->set_own_tests(true);
  return absl::OkStatus();
}

}  // namespace

absl::Status AttachExportedMemory(const std::string& path, Submission& submission) {
  const Workspace* workspace = submission.workspace();
  if (workspace == nullptr) {
    return absl::NotFoundError("an exported memory can be read only from a clone on this machine");
  }
  const std::string& base = submission.spec().guard().base();
  ASSIGN_OR_RETURN(const std::optional<std::string> bytes, workspace->Read(base, path));
  if (!bytes) {
    return Error(absl::StatusCode::kNotFound,
                 "the base {} has no {}, which `faultline memory export` writes", ShortId(base),
                 path);
  }
  return WithContext(Attach(*bytes, submission), fmt::format("{} in {}", path, ShortId(base)));
}

}  // namespace faultline::cli
