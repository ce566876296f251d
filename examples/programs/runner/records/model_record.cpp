#include "runner/records/model_record.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#include <cerrno>

#include "text/messages.hpp"

namespace programs {

ModelRecord::ModelRecord(const std::string& table_path)
    : path_(std::filesystem::weakly_canonical(table_path) += ".command"),
      file_(path_, O_RDWR | O_CREAT) {
  if (flock(file_.number(), LOCK_EX | LOCK_NB) != 0) {
    fail<std::runtime_error>(errno == EWOULDBLOCK
                                 ? "another bquad-run is using " + table_path
                                 : text("cannot lock ", path_.string(), ": ", last_error()));
  }
  if (const std::string stored = file_.read(); !stored.empty()) {
    content_ = Json::parse(stored, nullptr, false);
    require(content_.is_object(), path_.string(),
            " should record the table's command, but is damaged; remove it");
  }
}

ModelRecord::~ModelRecord() {
  if (std::error_code ignored; content_.is_null()) {
    std::filesystem::remove(path_, ignored);
  }
}

void ModelRecord::write(const Json& content) {
  // Blanks cover what is left of a longer record, so that there is one write to be torn.
  std::string stored = dump(content) + '\n';
  stored.resize(std::max<std::size_t>(stored.size(), lseek(file_.number(), 0, SEEK_END)), ' ');
  lseek(file_.number(), 0, SEEK_SET);
  if (!file_.write(stored) || fsync(file_.number()) != 0) {
    fail<std::runtime_error>("cannot write to ", path_.string(), ": ", last_error());
  }
  content_ = content;
}

}  // namespace programs
