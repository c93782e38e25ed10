// Paths inside a sandbox for the launcher, the wrapper that runs a test tool as the runner directs.
// A library that is preloaded into each program intercepts test tools, by executing the launcher in
// their place.
#pragma once

namespace faultline::launcher {

// The exchange folder is writable in the sandbox, and the runner reads it from the host.
inline constexpr char kExchange[] = "/faultline/exchange";
inline constexpr char kLauncher[] = "/faultline/exchange/launcher";
inline constexpr char kSocket[] = "/faultline/exchange/socket";
// The preloaded library. AddressSanitizer refuses to start unless the first loaded library has
// "libasan.so" in its name. This library overrides no function, so loading it first is harmless.
inline constexpr char kPreload[] = "/faultline/exchange/before-libasan.so";

// Contains a file for each program that may be a test tool, and so is intercepted. The file has the
// program's name without its version suffix.
inline constexpr char kProgramsFolder[] = "/faultline/exchange/programs";
// This folder is on PATH. It has a symlink to the launcher for each statically linked test tool.
inline constexpr char kLinksFolder[] = "/faultline/exchange/bin";
// Contains a file named after the PID of each process whose descendants are not intercepted.
inline constexpr char kExemptFolder[] = "/faultline/exchange/exempt";
// Contains a file named after the PID of each process in which the launcher is about to execute the
// real program. The file tells the preloaded library not to intercept that one exec.
inline constexpr char kResumedFolder[] = "/faultline/exchange/resumed";

}  // namespace faultline::launcher
