#include "runner/simulators/scheduler.hpp"

#include <algorithm>
#include <array>
#include <csignal>

namespace programs {
namespace {

bool mentions(std::string_view errors, std::initializer_list<std::string_view> phrases) {
  return std::ranges::any_of(phrases, [&](std::string_view phrase) {
    return errors.find(phrase) != std::string_view::npos;
  });
}

Fault fault_of(int signal, int status, std::string_view errors) {
  if (mentions(errors,
               {"srun: error: Unable to", "ssh: connect to host", "ssh: Could not resolve",
                "Job allocation has been revoked", "DUE TO NODE FAILURE", "DUE TO PREEMPTION"})) {
    return Fault::cluster;
  }
  // A shell, srun and mpirun report a signal as this plus its number.
  constexpr int signalled = 128;
  constexpr std::array from_outside{SIGHUP, SIGINT, SIGKILL, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU};
  // Those of a temporary failure, of a command on a share that is gone, and of ssh itself.
  constexpr std::array of_outages{75, 126, 127, 255};
  const bool may_be_outside =
      std::ranges::count(from_outside, signal != 0 ? signal : status - signalled) > 0 ||
      std::ranges::count(of_outages, status) > 0 || mentions(errors, {" CANCELLED AT "});
  return may_be_outside ? Fault::unsure : Fault::point;
}

}  // namespace

TrialResult judged_exit(int signal, int status, std::string_view errors) {
  if (signal == 0 && status == 0) {
    return {};
  }
  return {.failure = signal != 0 ? text("killed by signal ", signal) : text("exit status ", status),
          .fault = fault_of(signal, status, errors)};
}

bool is_queued(std::string_view errors) {
  errors = errors.substr(0, errors.find_last_not_of('\n') + 1);
  return mentions(errors.substr(errors.rfind('\n') + 1),
                  {"queued and waiting for resources", "step creation temporarily disabled",
                   "step creation still disabled"});
}

}  // namespace programs
