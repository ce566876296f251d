#include "runner/simulators/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <mutex>

#include "runner/files.hpp"
#include "runner/simulators/scheduler.hpp"
#include "table/fields.hpp"

namespace programs {
namespace {

#ifdef __linux__
/// Under OMP_PROC_BIND, libgomp pins the first thread as it loads, and children would inherit that.
/// So the user's CPUs are noted before any library is initialised.
cpu_set_t users_cpus;
[[gnu::used, gnu::section(".preinit_array")]] void (*const note_users_cpus)() = [] {
  sched_getaffinity(0, sizeof users_cpus, &users_cpus);
};

void return_to_users_cpus() { sched_setaffinity(0, sizeof users_cpus, &users_cpus); }
#else
void return_to_users_cpus() {}
#endif

/// A child may lead a process group of its own, as `timeout` does, but it stays in the session.
void signal_session(pid_t leader, int signal) {
  kill(-leader, signal);
  std::error_code no_list;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", no_list)) {
    const auto other =
        static_cast<pid_t>(std::strtol(entry.path().filename().c_str(), nullptr, 10));
    if (other > 0 && getsid(other) == leader && getpgid(other) != leader) {
      kill(other, signal);
    }
  }
}

/// One of a process's output streams, as it goes to a file.
struct Capture {
  explicit Capture(const std::filesystem::path& path) : file(path, O_WRONLY | O_CREAT | O_TRUNC) {}

  /// Returns the end to write to.
  Descriptor open_pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
      fail<std::runtime_error>("cannot watch another process: ", last_error(), "; lower --jobs");
    }
    pipe = Descriptor(ends[0]);
    return Descriptor(ends[1]);
  }

  void take_what_has_come() {
    constexpr std::size_t kept = 4096;
    std::array<char, 65536> buffer{};
    const ssize_t count = read(pipe.number(), buffer.data(), buffer.size());
    if (count <= 0) {
      pipe = Descriptor();
    } else if (!is_overlong()) {
      const std::string_view bytes(buffer.data(), count);
      is_whole = is_whole && file.write(bytes);
      tail += bytes;
      tail.erase(0, tail.size() - std::min(tail.size(), kept));
      size += bytes.size();
    }
  }

  [[nodiscard]] bool is_open() const { return pipe.number() >= 0; }
  [[nodiscard]] bool is_overlong() const { return size >= most_output_mebibytes << 20U; }

  Descriptor file;
  Descriptor pipe;
  std::string tail;
  std::size_t size = 0;
  bool is_whole = true;
};

class Child {
 public:
  explicit Child(const Trial& trial)
      : trial_(trial), output_(trial.folder / output_file), errors_(trial.folder / errors_file) {}

  void start(std::vector<std::string> words) {
    const Descriptor output = output_.open_pipe();
    const Descriptor errors = errors_.open_pipe();
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output.number(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors.number(), STDERR_FILENO);
    posix_spawn_file_actions_addchdir_np(&actions, trial_.folder.c_str());
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);
    std::vector<char*> arguments;
    for (std::string& word : words) {
      arguments.push_back(word.data());
    }
    arguments.push_back(nullptr);
    int error = posix_spawnp(&pid_, arguments[0], &actions, &attributes, arguments.data(), environ);
    if (std::string shell = "/bin/sh"; error == ENOEXEC) {  // a script with no #! line
      arguments.insert(arguments.begin(), shell.data());
      error = posix_spawn(&pid_, arguments[0], &actions, &attributes, arguments.data(), environ);
    }
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    require<std::runtime_error>(error == 0, "cannot start ", in_quotes(words[0]), ": ",
                                std::generic_category().message(error));
  }

  TrialResult wait() {
    // What it left running may still be writing, and has the grace period to finish.
    while (!has_exited_ || ((output_.is_open() || errors_.is_open()) && Clock::now() < deadline_)) {
      read_for_a_moment();
      notice_exit();
      enforce_limits();
    }
    signal_session(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
    require<std::runtime_error>(output_.is_whole && errors_.is_whole,
                                "cannot write a run's output in ", trial_.folder.string(),
                                "; is the disk full?");
    TrialResult result = cut_short_ ? *cut_short_ : judged_exit(signal_, status_, errors_.tail);
    result.said = errors_.tail.empty() ? output_.tail : errors_.tail;
    return result;
  }

 private:
  using Clock = std::chrono::steady_clock;

  /// How long a process has to end once it is asked to. That lets srun pass the request on.
  static constexpr std::chrono::seconds grace_period{1};

  void read_for_a_moment() {
    constexpr int longest_wait = 50;                                  // ms
    std::array<pollfd, 2> pipes{{{output_.pipe.number(), POLLIN, 0},  //
                                 {errors_.pipe.number(), POLLIN, 0}}};
    // The exit usually comes just after the pipes close.
    const bool is_quiet = output_.is_open() || errors_.is_open();
    poll(pipes.data(), pipes.size(), is_quiet ? longest_wait : std::min(++naps_, longest_wait));
    if (pipes[0].revents != 0) {
      output_.take_what_has_come();
    }
    if (pipes[1].revents != 0) {
      errors_.take_what_has_come();
    }
  }

  /// It is not reaped yet, so that its number cannot pass to another session.
  void notice_exit() {
    siginfo_t end{};
    if (has_exited_ || waitid(P_PID, pid_, &end, WEXITED | WNOHANG | WNOWAIT) != 0 ||
        end.si_pid == 0) {
      return;
    }
    has_exited_ = true;
    (end.si_code == CLD_EXITED ? status_ : signal_) = end.si_status;
    deadline_ = cut_short_ ? deadline_ : Clock::now() + grace_period;
  }

  void enforce_limits() {
    if (cut_short_) {
      if (Clock::now() >= deadline_) {
        signal_session(pid_, SIGKILL);
      }
      return;
    }
    started_ = is_queued(errors_.tail) ? Clock::now() : started_;
    const std::chrono::duration<double> time = Clock::now() - started_;
    if (*trial_.abandoned && !has_exited_) {
      cut_short_ = {.failure = "abandoned", .fault = Fault::cluster};
    } else if (output_.is_overlong() || errors_.is_overlong()) {
      cut_short_ = {.failure = overlong_reason()};
    } else if (!has_exited_ && trial_.timeout > 0 && time.count() > trial_.timeout) {
      cut_short_ = {.failure = timeout_reason(trial_)};
    } else {
      return;
    }
    deadline_ = Clock::now() + grace_period;
    signal_session(pid_, SIGTERM);
  }

  const Trial& trial_;
  Capture output_;
  Capture errors_;
  pid_t pid_ = 0;
  Clock::time_point started_ = Clock::now();
  Clock::time_point deadline_;  // for what is left of it, once it has exited or been cut short
  std::optional<TrialResult> cut_short_;
  bool has_exited_ = false;
  int status_ = 0;
  int signal_ = 0;
  int naps_ = 0;
};

}  // namespace

TrialResult run_process(std::vector<std::string> words, const Trial& trial,
                        const std::function<void()>& prepare) {
  static std::mutex starting;
  std::unique_lock lock(starting);
  prepare();
  return_to_users_cpus();
  Child child(trial);
  child.start(std::move(words));
  lock.unlock();
  return child.wait();
}

}  // namespace programs
