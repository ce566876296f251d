#pragma once

// The files that a command names. A run starts in a folder of its own, and must not write to a file
// that another run uses.

#include <filesystem>
#include <string>
#include <vector>

namespace programs {

class RunFiles {
 public:
  /// `template_file` may be empty.
  RunFiles(std::filesystem::path folder, std::filesystem::path template_file);

  /// What the run gets for this word of the command: its filled template, the whole path of a
  /// program, or that of its own copy of any other file that is named from the launch folder.
  std::string place(const std::string& word, bool is_program);

  /// Removes the copies that the run left as they were.
  void tidy() const;

  /// A file that could not be copied, and has since been rewritten; empty if there is none. One
  /// that only grew is a log.
  [[nodiscard]] std::filesystem::path rewritten() const;

 private:
  struct Snapshot {
    explicit Snapshot(std::filesystem::path file);

    std::filesystem::path path;
    std::filesystem::file_time_type time;
    std::uintmax_t size;
    std::string start;
  };

  [[nodiscard]] bool is_template(const std::filesystem::path& path) const;

  std::filesystem::path folder_;
  std::filesystem::path template_file_;
  std::vector<Snapshot> copies_;
  std::vector<Snapshot> shared_;
};

}  // namespace programs
