#include "runner/records/unread_runs.hpp"

#include "report/json.hpp"
#include "runner/files.hpp"
#include "text/output_file.hpp"

namespace programs {
namespace {

std::filesystem::path note_path(Index number, const RunsTable& table) {
  return table.folder_of(number) / "bquad_unread.json";
}

}  // namespace

void note_unread(const RunRecord& run, const std::vector<Coding>& codings,
                 const std::vector<std::string>& inputs, const RunsTable& table) {
  Json note{{"seconds", run.seconds}};
  for (Index axis = 0; axis < run.point.size(); ++axis) {
    note["inputs"][inputs[axis]] = codings[axis].text_of(run.point[axis]);
  }
  replace_file(note_path(run.number, table).string(), dump(note));
}

std::vector<RunRecord> unread_runs(std::vector<Coding> codings,
                                   const std::vector<std::string>& inputs, const RunsTable& table) {
  std::vector<RunRecord> runs;
  for (const Index number : table.folder_numbers()) {
    const Json note = Json::parse(content_of(note_path(number, table)), nullptr, false);
    if (!note.contains("inputs")) {
      continue;
    }
    Vector point(std::ssize(inputs));
    for (Index axis = 0; axis < point.size(); ++axis) {
      const std::string written = note["inputs"].value(inputs[axis], "");
      point[axis] = codings[axis].read(written, false).value_or(empty_value);
    }
    if (point.allFinite()) {
      runs.push_back({point, number, note.value("seconds", 0.0), {}, ""});
    }
  }
  return runs;
}

void forget_unread(const RunRecord& run, const RunsTable& table) {
  std::filesystem::remove(note_path(run.number, table));
}

}  // namespace programs
