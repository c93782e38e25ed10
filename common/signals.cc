#include "common/signals.h"

#include <poll.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "absl/synchronization/notification.h"
#include "common/process.h"

namespace faultline {

SignalWatcher::SignalWatcher(std::function<void(int signal)> on_signal) {
  std::signal(SIGPIPE, SIG_IGN);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  // Leave SIGHUP ignored if the process was started with nohup.
  struct sigaction sighup_action{};
  sigaction(SIGHUP, nullptr, &sighup_action);
  if (sighup_action.sa_handler != SIG_IGN) sigaddset(&signals, SIGHUP);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);

  thread_ = std::jthread([signals, on_signal = std::move(on_signal)](const std::stop_token& stop) {
    const Fd signal_fd(signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK));
    const StopFd stopped(stop);
    std::array<pollfd, 2> events = {
        {{.fd = signal_fd.get(), .events = POLLIN}, {.fd = stopped.get(), .events = POLLIN}}};
    while (!stop.stop_requested()) {
      poll(events.data(), events.size(), -1);
      signalfd_siginfo info{};
      if (read(signal_fd.get(), &info, sizeof info) > 0) {
        on_signal(static_cast<int>(info.ssi_signo));
      }
    }
  });
}

bool SleepFor(absl::Duration duration, const std::stop_token& stop) {
  absl::Notification stopped;
  const std::stop_callback wake(stop, [&stopped] { stopped.Notify(); });
  return !stopped.WaitForNotificationWithTimeout(duration);
}

}  // namespace faultline
