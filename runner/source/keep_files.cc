#include "common/limits.h"
#include "runner/git/trees.h"
#include "runner/source/questions.h"

namespace faultline::runner {
namespace {

// Bounds the total size of the files that are uploaded for the coordinator to keep, since they are
// all sent in one result.
constexpr std::size_t kMaxKeptBytes = kMaxResultBytes / 2;

v1::FileMode ModeOf(const git::Entry& file) {
  if (file.mode == git::Mode::kLink) return v1::FILE_MODE_LINK;
  return file.mode == git::Mode::kExecutable ? v1::FILE_MODE_EXECUTABLE : v1::FILE_MODE_UNSPECIFIED;
}

}  // namespace

// Uploads copies of a commit's files, for the coordinator to store with a regression test. Skips
// files that are missing, are submodules, or do not fit within kMaxKeptBytes.
absl::StatusOr<v1::KeptFiles> Answer(SourceRepository& source, const v1::KeepFiles& question) {
  if (!question.tree().edits().empty()) return BadInput("Only a commit's own files can be kept.");
  ASSIGN_OR_RETURN(const git::Commit commit, source.Resolve(question.tree().commit()));

  v1::KeptFiles kept;
  std::size_t remaining_bytes = kMaxKeptBytes;
  for (const std::string& path : question.paths()) {
    ASSIGN_OR_RETURN(const auto file, git::FindFile(source.git(), commit.tree, path));
    if (!file || file->mode == git::Mode::kSubmodule) continue;
    ASSIGN_OR_RETURN(const std::size_t size, source.git().SizeOf(file->id));
    if (size > remaining_bytes) continue;
    remaining_bytes -= size;

    ASSIGN_OR_RETURN(std::string content, source.git().ReadBlob(file->id));
    v1::PutFile& put = *kept.add_files();
    put.set_path(path);
    put.set_mode(ModeOf(*file));
    put.set_digest(source.context().task.upload(std::move(content)));
  }
  return kept;
}

}  // namespace faultline::runner
