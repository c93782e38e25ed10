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

// On failure, standard error has the cause.
enum ExitCode {
  kFetched = 0,
  // Another try may do better.
  kFailed = 1,
  kAccessDenied = 2,
  kServerNotTrusted = 3,
};

}  // namespace faultline::runner::fetcher
