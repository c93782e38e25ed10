#include "runner/sandbox/shim/path_log.h"

#include <unistd.h>

#include <filesystem>
#include <system_error>
#include <utility>

namespace faultline::shim {

PathLog::PathLog(const std::string& folder, runner::Trace& trace, TraceBudget& budget)
    : folder_(ResolvePath(folder, getpid(), /*follow_last_link=*/true).path),
      trace_(trace),
      budget_(budget) {}

void PathLog::RecordRead(const ResolvedPath& resolved) {
  for (const std::string& link : resolved.links) Add(link, trace_.read);
  Add(resolved.path, resolved.exists ? trace_.read : trace_.sought);
}

void PathLog::RecordOpened(const ResolvedPath& resolved) {
  RecordRead(resolved);
  if (resolved.exists) Add(resolved.path, trace_.opened);
}

void PathLog::RecordListed(const std::string& folder) {
  Add(folder, trace_.listed);
}

void PathLog::RecordRenamed(const ResolvedPath& resolved) {
  RecordOpened(resolved);
  std::error_code error;
  if (!Relative(resolved.path) || !fs::is_directory(fs::symlink_status(resolved.path, error))) {
    return;
  }
  RecordListed(resolved.path);
  fs::recursive_directory_iterator entry(resolved.path, error);
  for (; !error && entry != fs::end(entry) && !budget_.exhausted(); entry.increment(error)) {
    RecordOpened({.path = entry->path(), .exists = true});
    if (fs::is_directory(entry->symlink_status(error))) RecordListed(entry->path());
  }
  if (error) trace_.complete = false;
}

std::optional<std::string> PathLog::Relative(const std::string& path) const {
  if (path == folder_) return ".";
  if (!path.starts_with(folder_) || path[folder_.size()] != '/') return std::nullopt;
  return path.substr(folder_.size() + 1);
}

void PathLog::Add(const std::string& path, std::set<std::string>& paths) {
  std::optional<std::string> relative = Relative(path);
  if (!relative || paths.contains(*relative)) return;
  if (budget_.Take(relative->size())) paths.insert(*std::move(relative));
}

}  // namespace faultline::shim
