// A signal handler can reach nothing but globals, so this file has the only ones.
#include "tools/signals.hpp"

#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <string_view>

#include "tools/command.hpp"

namespace heft::tools {
namespace {

/// Programs such as timeout(1) signal both the process and its group, which is one interrupt.
constexpr double kEchoSeconds = 0.1;

std::chrono::steady_clock::time_point start;
std::atomic<bool> deferred = false;
std::atomic<bool> interrupted = false;
std::atomic<double> interrupted_at = 0;

[[noreturn]] void quit(std::string_view message) {
  [[maybe_unused]] const auto written = write(STDERR_FILENO, message.data(), message.size());
  _exit(static_cast<int>(Exit::limit));
}

void on_deadline(int /*signal*/) { quit("heft: error: out of time while reading the input\n"); }

void on_interrupt(int signal) {
  if (!deferred) quit("heft: error: interrupted\n");
  if (!interrupted) {
    interrupted_at = seconds_since_start();
    interrupted = true;
  } else if (seconds_since_start() > interrupted_at + kEchoSeconds) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }
}

void handle(int signal, void (*handler)(int)) {
  struct sigaction action = {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);
}

void set_alarm(std::int64_t microseconds) {
  itimerval timer = {};
  timer.it_value.tv_sec = microseconds / 1'000'000;
  timer.it_value.tv_usec = microseconds % 1'000'000;
  setitimer(ITIMER_REAL, &timer, nullptr);
}

}  // namespace

void catch_interrupts() {
  start = std::chrono::steady_clock::now();
  handle(SIGINT, on_interrupt);
  handle(SIGTERM, on_interrupt);
  // A closed pipe or a limit on file size is then a failed write, which is reported and cleaned up.
  handle(SIGPIPE, SIG_IGN);
  handle(SIGXFSZ, SIG_IGN);
}

double seconds_since_start() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void set_deadline(double seconds) {
  handle(SIGALRM, on_deadline);
  // An alarm in 0 microseconds would be no alarm.
  set_alarm(
      static_cast<std::int64_t>(std::clamp((seconds - seconds_since_start()) * 1e6, 1., 1e14)));
}

const std::atomic<bool>* defer_interrupts() {
  set_alarm(0);
  deferred = true;
  return &interrupted;
}

}  // namespace heft::tools
