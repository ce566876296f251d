#pragma once

#include "report/json.hpp"
#include "runner/files.hpp"

namespace programs {

/// The file beside a table of runs that says which simulator gave its values. It is also the lock
/// that keeps another bquad-run out. On some shares a lock bars every other descriptor, so it has
/// only one.
class ModelRecord {
 public:
  /// Throws if the table is in use.
  explicit ModelRecord(const std::string& table_path);
  ModelRecord(const ModelRecord&) = delete;
  ModelRecord& operator=(const ModelRecord&) = delete;
  ~ModelRecord();

  /// Null if there was no record.
  [[nodiscard]] const Json& content() const { return content_; }
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  void write(const Json& content);

 private:
  std::filesystem::path path_;
  Descriptor file_;
  Json content_;
};

}  // namespace programs
