#include "runner/files.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>
#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

#include "text/messages.hpp"

namespace programs {

std::string last_error() { return std::generic_category().message(errno); }

Descriptor::Descriptor(const std::filesystem::path& path, int flags)
    : number_(open(path.c_str(), flags | O_CLOEXEC, 0666)) {
  if (number_ < 0) {
    fail<std::runtime_error>(flags == O_RDONLY ? "cannot read " : "cannot write to ", path.string(),
                             ": ", last_error());
  }
}

Descriptor::~Descriptor() {
  if (number_ >= 0) {
    close(number_);
  }
}

std::string Descriptor::read(std::size_t most) const {
  std::string content;
  std::array<char, 65536> buffer{};
  while (const ssize_t size =
             ::read(number_, buffer.data(), std::min(buffer.size(), most - content.size()))) {
    require<std::runtime_error>(size > 0, "cannot read a file: ", last_error());
    content.append(buffer.data(), size);
  }
  return content;
}

bool Descriptor::write(std::string_view bytes) const {
  errno = ENOSPC;  // a write that is cut short sets none
  return ::write(number_, bytes.data(), bytes.size()) == std::ssize(bytes);
}

std::string content_of(const std::filesystem::path& path, std::size_t most) {
  return std::filesystem::exists(path) ? Descriptor(path, O_RDONLY).read(most) : "";
}

void append_durably(const std::filesystem::path& path, std::string_view bytes) {
  const Descriptor file(path, O_WRONLY | O_APPEND | O_CREAT);
  const off_t size = lseek(file.number(), 0, SEEK_END);
  if (!file.write(bytes) || fsync(file.number()) != 0) {
    const std::string cause = last_error();
    const bool is_undone = ftruncate(file.number(), size) == 0;
    fail<std::runtime_error>("cannot write to ", path.string(), ": ", cause,
                             is_undone ? "" : ", and its last line is torn");
  }
}

void allow_files_for(std::ptrdiff_t jobs) {
  constexpr rlim_t for_each_run = 5;  // two pipes and their logs, or the sockets of a request
  constexpr rlim_t for_the_rest = 24;
  const rlim_t needed = for_the_rest + for_each_run * static_cast<rlim_t>(jobs);
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = std::max(limit.rlim_cur, needed);
  require(setrlimit(RLIMIT_NOFILE, &limit) == 0, "--jobs ", jobs, " needs ", needed,
          " open files, but the system allows ", limit.rlim_max,
          "; lower --jobs, or raise ulimit -Hn");
}

}  // namespace programs
