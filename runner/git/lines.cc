#include "runner/git/lines.h"

#include "absl/cleanup/cleanup.h"
#include "runner/git/libgit2.h"

namespace faultline::git {
namespace {

git_merge_file_input Input(std::string_view content) {
  return {.version = GIT_MERGE_FILE_INPUT_VERSION, .ptr = content.data(), .size = content.size()};
}

int CollectAddedLine(const git_diff_delta* /*delta*/, const git_diff_hunk* /*hunk*/,
                     const git_diff_line* line, void* numbers) {
  if (line->origin == GIT_DIFF_LINE_ADDITION) {
    static_cast<std::set<uint32_t>*>(numbers)->insert(line->new_lineno);
  }
  return 0;
}

}  // namespace

absl::StatusOr<std::set<uint32_t>> AddedLines(std::string_view before, std::string_view after) {
  Initialize();
  std::set<uint32_t> numbers;
  RETURN_IF_ERROR(Check(
      git_diff_buffers(before.data(), before.size(), nullptr, after.data(), after.size(), nullptr,
                       nullptr, nullptr, nullptr, nullptr, CollectAddedLine, &numbers),
      "compare two files"));
  return numbers;
}

absl::StatusOr<std::string> UnifiedDiff(const std::string& path, std::string_view before,
                                        std::string_view after) {
  Initialize();
  git_patch* patch = nullptr;
  git_buf text = GIT_BUF_INIT;
  const absl::Cleanup release = [&] {
    git_buf_dispose(&text);
    git_patch_free(patch);
  };
  RETURN_IF_ERROR(Check(git_patch_from_buffers(&patch, before.data(), before.size(), path.c_str(),
                                               after.data(), after.size(), path.c_str(), nullptr),
                        "compare two files"));
  RETURN_IF_ERROR(Check(git_patch_to_buf(&text, patch), "show a difference"));
  return std::string(std::string_view(text.ptr, text.size));
}

absl::StatusOr<std::optional<std::string>> MergeLines(std::string_view base, std::string_view ours,
                                                      std::string_view theirs) {
  // These shortcuts also cover binary content, which libgit2 never merges.
  if (ours == base) return std::string(theirs);
  if (theirs == base || theirs == ours) return std::string(ours);

  Initialize();
  const git_merge_file_input base_input = Input(base);
  const git_merge_file_input our_input = Input(ours);
  const git_merge_file_input their_input = Input(theirs);
  git_merge_file_result result = {};
  const absl::Cleanup release = [&] { git_merge_file_result_free(&result); };
  RETURN_IF_ERROR(Check(git_merge_file(&result, &base_input, &our_input, &their_input, nullptr),
                        "merge two files"));
  if (result.automergeable == 0) return std::nullopt;
  return std::string(std::string_view(result.ptr, result.len));
}

}  // namespace faultline::git
