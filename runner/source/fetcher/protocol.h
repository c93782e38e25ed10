// How the runner calls the fetcher.
#pragma once

namespace faultline::runner::fetcher {

// Positions on the command line. An empty file name stands for the default.
enum Argument {
  // A bare repository, or an empty folder.
  kMirror = 1,
  kUrl,
  // One commit's id. Empty: every reference.
  kCommit,
  kCaFile,
  kSshKeyFile,
  kArgumentCount,
};

// A login for HTTPS comes in variables, which other users cannot see as they can arguments.
inline constexpr const char* kUserVariable = "FAULTLINE_FETCH_USER";
inline constexpr const char* kPasswordVariable = "FAULTLINE_FETCH_PASSWORD";

// On failure, standard error has the cause.
enum ExitCode {
  kFetched = 0,
  // Another try may do better.
  kFailed = 1,
  kAccessDenied = 2,
  kServerNotTrusted = 3,
  // The server names another address, which was not asked. Standard output has it.
  kRedirected = 4,
};

}  // namespace faultline::runner::fetcher
