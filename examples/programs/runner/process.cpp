#include "runner/process.hpp"

#include <uv.h>
#include <array>
#include <csignal>
#include <fstream>

namespace programs {
namespace {

/// In milliseconds: how often the limits are checked, and how long a process has to end once it is
/// asked to. That lets srun pass the request on.
constexpr std::uint64_t watch_period = 20;
constexpr std::uint64_t grace_period = 1000;

/// One of a process's output streams, as it goes to a file.
struct Capture {
  explicit Capture(const std::filesystem::path& path) : file(path, std::ios::binary) {}

  void take(std::string_view bytes) {
    constexpr std::size_t kept = std::size_t{1} << 20U;
    if (!is_overlong()) {
      file << bytes << std::flush;
      tail += bytes;
      tail.erase(0, tail.size() > 2 * kept ? tail.size() - kept : 0);
      size += bytes.size();
    }
  }

  [[nodiscard]] bool is_overlong() const { return size >= most_output_mebibytes << 20U; }

  uv_pipe_t pipe{};
  std::array<char, 65536> buffer{};
  std::ofstream file;
  std::string tail;
  std::size_t size = 0;
  bool is_open = true;
};

/// A process, with the event loop that watches it. libuv's handles must not move.
class Child {
 public:
  explicit Child(const Trial& trial)
      : trial_(trial),
        streams_{Capture(trial.folder / "stdout.txt"), Capture(trial.folder / "stderr.txt")} {
    const int error = uv_loop_init(&loop_);
    require<std::runtime_error>(error == 0, "cannot watch another process: ",
                                error == 0 ? "" : uv_strerror(error), "; lower --jobs");
    loop_.data = this;
  }

  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  ~Child() {
    uv_walk(
        &loop_, [](uv_handle_t* handle, void*) { uv_close(handle, nullptr); }, nullptr);
    uv_run(&loop_, UV_RUN_DEFAULT);
    uv_loop_close(&loop_);
  }

  ProcessEnd run(std::vector<std::string> words) {
    start(words);
    uv_timer_init(&loop_, &timer_);
    uv_timer_start(
        &timer_, [](uv_timer_t*) {}, watch_period, watch_period);
    const std::uint64_t started = uv_now(&loop_);
    // What it left running may still be writing, and has the grace period to finish.
    while (!has_exited_ ||
           ((streams_[0].is_open || streams_[1].is_open) && uv_now(&loop_) < deadline_)) {
      uv_run(&loop_, UV_RUN_ONCE);
      enforce_limits(static_cast<double>(uv_now(&loop_) - started) / 1000);
    }
    uv_kill(-process_.pid, SIGKILL);
    require<std::runtime_error>(streams_[0].file && streams_[1].file,
                                "cannot write a run's output in ", trial_.folder.string(),
                                "; is the disk full?");
    return {failure_, std::move(streams_[0].tail), std::move(streams_[1].tail)};
  }

 private:
  void start(std::vector<std::string>& words) {
    std::vector<char*> arguments;
    for (std::string& word : words) {
      arguments.push_back(word.data());
    }
    arguments.push_back(nullptr);
    std::array<uv_stdio_container_t, 3> stdio{};
    for (auto& stream : streams_) {
      uv_pipe_init(&loop_, &stream.pipe, 0);
      stream.pipe.data = &stream;
    }
    // True pipes, since /dev/stdout cannot be opened on the sockets that libuv would make.
    std::array<uv_file, 2> ends{-1, -1};
    int error = 0;
    for (std::size_t i = 0; i < streams_.size() && error == 0; ++i) {
      if (error = uv_pipe(ends.data(), UV_NONBLOCK_PIPE, 0); error == 0) {
        uv_pipe_open(&streams_[i].pipe, ends[0]);
        stdio[i + 1] = {UV_INHERIT_FD, {.fd = ends[1]}};
      }
    }
    const std::string folder = trial_.folder.string();
    uv_process_options_t options{};
    options.exit_cb = [](uv_process_t* process, std::int64_t status, int signal) {
      static_cast<Child*>(process->loop->data)->exited(status, signal);
    };
    options.file = arguments[0];
    options.args = arguments.data();
    options.cwd = folder.c_str();
    options.flags = UV_PROCESS_DETACHED;  // it leads a group, which one signal can end
    options.stdio_count = stdio.size();
    options.stdio = stdio.data();
    error = error == 0 ? uv_spawn(&loop_, &process_, &options) : error;
    for (const uv_stdio_container_t& each : stdio) {
      if (uv_fs_t request; each.flags == UV_INHERIT_FD) {
        uv_fs_close(nullptr, &request, each.data.fd, nullptr);
      }
    }
    require<std::runtime_error>(error == 0, "cannot start ", in_quotes(words[0]), ": ",
                                error == 0 ? "" : uv_strerror(error));
    for (Capture& stream : streams_) {
      uv_read_start(reinterpret_cast<uv_stream_t*>(&stream.pipe), lend_buffer, received);
    }
  }

  static void lend_buffer(uv_handle_t* pipe, std::size_t /*suggested*/, uv_buf_t* buffer) {
    Capture& stream = *static_cast<Capture*>(pipe->data);
    *buffer = uv_buf_init(stream.buffer.data(), stream.buffer.size());
  }

  static void received(uv_stream_t* pipe, ssize_t size, const uv_buf_t* buffer) {
    Capture& stream = *static_cast<Capture*>(pipe->data);
    stream.is_open = size >= 0;
    if (stream.is_open) {
      stream.take({buffer->base, static_cast<std::size_t>(size)});
    } else {
      uv_read_stop(pipe);
    }
  }

  void exited(std::int64_t status, int signal) {
    has_exited_ = true;
    if (failure_.empty()) {
      failure_ = signal != 0 ? text("killed by signal ", signal)
                             : (status != 0 ? text("exit status ", status) : "");
      deadline_ = uv_now(&loop_) + grace_period;
    }
  }

  void enforce_limits(double seconds) {
    if (!failure_.empty()) {
      if (uv_now(&loop_) >= deadline_) {
        uv_kill(-process_.pid, SIGKILL);
      }
      return;
    }
    if (*trial_.abandoned) {
      failure_ = "abandoned";
    } else if (streams_[0].is_overlong() || streams_[1].is_overlong()) {
      failure_ = overlong_reason();
    } else if (!has_exited_ && trial_.timeout > 0 && seconds > trial_.timeout) {
      failure_ = timeout_reason(trial_);
    } else {
      return;
    }
    deadline_ = uv_now(&loop_) + grace_period;
    uv_kill(-process_.pid, SIGTERM);
  }

  const Trial& trial_;
  uv_loop_t loop_{};
  uv_process_t process_{};
  uv_timer_t timer_{};
  std::array<Capture, 2> streams_;
  std::string failure_;
  bool has_exited_ = false;
  std::uint64_t deadline_ = 0;  // for what is left of it, once it has exited or failed
};

}  // namespace

ProcessEnd run_process(std::vector<std::string> words, const Trial& trial) {
  return Child(trial).run(std::move(words));
}

}  // namespace programs
