// Where the launcher's files are in a sandbox.
#pragma once

namespace faultline::launcher {

// Writable, and shared with the runner.
inline constexpr char kExchange[] = "/faultline/exchange";
inline constexpr char kLauncher[] = "/faultline/exchange/launcher";
inline constexpr char kSocket[] = "/faultline/exchange/socket";
// AddressSanitizer refuses to start unless the first library has "libasan.so" in its name. This one
// replaces no function, so its place in the order is harmless.
inline constexpr char kPreload[] = "/faultline/exchange/before-libasan.so";

// Has an entry for the name of each program that may be a test tool, without its version.
inline constexpr char kProgramsFolder[] = "/faultline/exchange/programs";
// On PATH. Has a link to the launcher for each such program that loads no libraries.
inline constexpr char kLinksFolder[] = "/faultline/exchange/bin";
// Has an entry for the id of each process whose descendants are not intercepted.
inline constexpr char kExemptFolder[] = "/faultline/exchange/exempt";
// Has an entry for the id of each process that the launcher is handing back to its program.
inline constexpr char kResumedFolder[] = "/faultline/exchange/resumed";

}  // namespace faultline::launcher
