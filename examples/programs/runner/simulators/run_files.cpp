#include "runner/simulators/run_files.hpp"

#include <algorithm>
#include <array>

#include "runner/files.hpp"
#include "runner/simulators/process.hpp"
#include "table/fields.hpp"

namespace programs {
namespace {

namespace fs = std::filesystem;

/// A program looks for its other parts beside itself, so it stays where it is.
bool is_code(const fs::path& path, std::string_view start) {
  constexpr std::array<std::string_view, 20> extensions{
      ".awk", ".bash", ".dll", ".exe", ".jar", ".jl", ".js", ".lua", ".m",  ".mjs",
      ".mos", ".php",  ".pl",  ".py",  ".pyz", ".r",  ".rb", ".sh",  ".so", ".tcl"};
  return start.starts_with("#!") || start.starts_with("\177ELF") ||
         std::ranges::count(extensions, lower_case(path.extension().string())) > 0;
}

}  // namespace

RunFiles::Snapshot::Snapshot(fs::path file) : path(std::move(file)) {
  constexpr std::size_t bytes_compared = 4096;
  std::error_code absent;
  time = fs::last_write_time(path, absent);
  size = fs::file_size(path, absent);
  start = content_of(path, bytes_compared);
}

RunFiles::RunFiles(fs::path folder, fs::path template_file)
    : folder_(std::move(folder)), template_file_(std::move(template_file)) {}

bool RunFiles::is_template(const fs::path& path) const {
  std::error_code absent;
  return !template_file_.empty() && (path.lexically_normal() == template_file_.filename() ||
                                     fs::equivalent(path, template_file_, absent));
}

std::string RunFiles::place(const std::string& word, bool is_program) {
  const fs::path path(word);
  const std::string template_name = template_file_.filename().string();
  if (is_template(path)) {
    return (is_program || path.has_parent_path() ? "./" : "") + template_name;
  }
  if (const std::size_t value = word.find('=') + 1; value > 0 && is_template(word.substr(value))) {
    return word.substr(0, value) + template_name;
  }
  std::error_code absent;
  const fs::file_status status = fs::status(path, absent);
  if (is_program || !fs::is_regular_file(status)) {
    // A bare word may be a program on the PATH, or a subcommand, that only shares a name.
    const bool can_run = fs::is_regular_file(status) &&
                         (status.permissions() & fs::perms::owner_exec) != fs::perms::none;
    return can_run || (path.has_parent_path() && fs::exists(status)) ? fs::absolute(path).string()
                                                                     : word;
  }
  const Snapshot original(fs::absolute(path));
  if (is_code(path, original.start)) {
    return original.path.string();
  }
  const fs::path inside = path.lexically_normal();
  if (inside.is_absolute() || *inside.begin() == ".." || inside == output_file ||
      inside == errors_file || original.size > most_output_mebibytes << 20U) {
    return shared_.emplace_back(original).path.string();
  }
  const fs::path copy = fs::absolute(folder_ / inside);
  fs::create_directories(copy.parent_path());
  fs::copy_file(path, copy, fs::copy_options::skip_existing);
  fs::last_write_time(copy, original.time);
  return copies_.emplace_back(copy).path.string();
}

void RunFiles::tidy() const {
  for (const Snapshot& copy : copies_) {
    if (std::error_code absent; fs::last_write_time(copy.path, absent) == copy.time) {
      fs::remove(copy.path);
    }
  }
}

fs::path RunFiles::rewritten() const {
  for (const Snapshot& before : shared_) {
    const Snapshot now(before.path);
    const bool only_grew = now.size > before.size && now.start.starts_with(before.start);
    if (now.time != before.time && !only_grew) {
      return before.path;
    }
  }
  return {};
}

}  // namespace programs
