#include "runner/records/runs_table.hpp"

#include <sys/stat.h>
#include <iostream>
#include <thread>

#include "runner/files.hpp"
#include "table/runs_format.hpp"
#include "text/output_file.hpp"

namespace programs {
namespace {

namespace fs = std::filesystem;

void require_column_names(const RunsColumns& columns) {
  const std::vector<std::string> names = columns.names();
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::string& name = names[i];
    const bool is_input = i < columns.inputs.size();
    const char* kind = is_input ? "input" : "output";
    require((!is_input || lower_case(name) != value_column) && !name.starts_with("bquad_") &&
                name.find_first_of("=+-@#%") != 0 && !name.empty() &&
                name.find_first_of(is_input ? "{}\r\n" : "\r\n") == std::string::npos &&
                (is_input || name == trimmed(name)),
            "an ", kind, " may not be named ", in_quotes(name),
            ", since the table of runs could not hold it");
    require(std::count(names.begin(), names.begin() + i, name) == 0, "the ", kind, " ",
            in_quotes(name), " is named twice");
  }
}

}  // namespace

void RunRows::add(const RunRecord& run) {
  const Index row = size();
  x.conservativeResize(row + 1, Eigen::NoChange);
  y.conservativeResize(row + 1, Eigen::NoChange);
  x.row(row) = run.point.transpose();
  for (Index output = 0; output < y.cols(); ++output) {
    y(row, output) = run.values.empty() ? failed_value : run.values[output].value_or(failed_value);
    // As the table reads a log-likelihood of -inf.
    y(row, output) = y(row, output) == -failed_value ? zero_likelihood : y(row, output);
  }
}

RunsTable::RunsTable(std::string path, RunsColumns columns, std::vector<Coding> codings)
    : path_(std::move(path)), columns_(std::move(columns)), codings_(std::move(codings)) {
  require_column_names(columns_);
  // To remove the table is to start again.
  journal_ = fs::exists(path_) ? content_of(journal_path()) : "";
  repair(Moment::on_opening, 0);
  journal_ = content_of(path_);
  fs::create_directories(journal_path().parent_path());
  replace_file(journal_path().string(), journal_);
  for (const Index number : folder_numbers()) {
    last_number_ = std::max(last_number_, number);
  }
}

RunsTable::~RunsTable() {
  try {
    restore();
    fs::remove(journal_path());
    std::error_code has_runs;
    fs::remove(journal_path().parent_path(), has_runs);
  } catch (const std::exception&) {
    // The journal stays, and the table is repaired from it when it is next opened.
  }
}

RunRows RunsTable::rows(const MissingRules& missing, bool log_likelihoods) const {
  Table table(path_, {.missing = missing});
  std::vector<Index> columns;
  for (const std::string& name : columns_.names()) {
    columns.push_back(table.column(name));
  }
  const Index inputs = std::ssize(codings_);
  adopt_codings(table, {columns.begin(), columns.begin() + inputs}, codings_);
  if (log_likelihoods) {
    table.holds_log_likelihoods(columns.back());
  }
  const Matrix rows = table.read_all(columns);
  for (Index row = 0; row < rows.rows(); ++row) {
    require(rows.row(row).head(inputs).allFinite(), path_, ", line ", table.lines_read()[row],
            ": it lacks an input; mend or remove it");
  }
  return {rows.leftCols(inputs), rows.rightCols(rows.cols() - inputs)};
}

fs::path RunsTable::folder_of(Index number) const {
  return fs::path(path_ + ".d") / text(std::setfill('0'), std::setw(5), number);
}

std::vector<Index> RunsTable::folder_numbers() const {
  std::vector<Index> numbers;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(folder_of(0).parent_path(), absent)) {
    if (const double number = parse_number(entry.path().filename().string()).value_or(0);
        number >= 1 && number < 1e9) {
      numbers.push_back(static_cast<Index>(number));
    }
  }
  std::ranges::sort(numbers);
  return numbers;
}

std::string RunsTable::line_of(const RunRecord& run) const {
  const std::vector<std::string> names = columns_.names();
  std::string line;
  for (std::size_t column = 0; column < names.size(); ++column) {
    const Index place = std::ranges::find(names, header_[column]) - names.begin();
    if (const Index output = place - run.point.size(); output >= 0) {
      line +=
          !run.values.empty() && run.values[output] ? exact_text(*run.values[output]) : "failed";
    } else {
      const std::string field = codings_[place].text_of(run.point[place]);
      line += codings_[place].kind() == Coding::Kind::category ? csv_field(field) : field;
    }
    line += ',';
  }
  return text(line, run.number, ",", roughly(run.seconds, 4), ",",
              run.values.empty() ? run.failure : good_status, "\n");
}

void RunsTable::append(const std::vector<RunRecord>& runs) {
  if (runs.empty()) {
    return;
  }
  std::string lines;
  for (const RunRecord& run : runs) {
    lines += line_of(run);
  }
  journal_ += lines;
  std::string fate = "These rows are kept, and will be added when it is next opened";
  try {
    fs::create_directories(journal_path().parent_path());
    append_durably(journal_path(), fs::exists(journal_path()) ? lines : journal_);
  } catch (const std::exception&) {
    fate = "These rows were not recorded";
  }
  try {
    if (stamp() == stamp_) {
      append_durably(path_, lines);
      stamp_ = stamp();
    } else {
      repair(Moment::during_campaign, runs.size());
    }
  } catch (const std::exception& error) {
    lines.pop_back();
    fail<std::runtime_error>(error.what(), ". ", fate, ":\n", lines);
  }
}

void RunsTable::restore() { repair(Moment::during_campaign, 0); }

RunsTable::Stamp RunsTable::stamp() const {
  struct stat status {};
  stat(path_.c_str(), &status);
  std::error_code absent;
  return {status.st_ino, status.st_size, fs::last_write_time(path_, absent)};
}

void RunsTable::repair(Moment moment, std::size_t new_rows) {
  // A save takes several steps, so wait until the file has been still for a moment.
  constexpr int most_waits = 20;
  for (int wait = 0; moment == Moment::during_campaign && wait < most_waits &&
                     std::exchange(stamp_, stamp()) != stamp();
       ++wait) {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  stamp_ = {};
  const std::string content = content_of(path_);
  const Repair repair = repair_of(content, journal_, columns_, moment, path_);
  if (moment == Moment::on_opening) {
    header_ = repair.names;
  }
  if (!repair.torn.empty()) {
    std::cerr << text("The last line of ", path_,
                      " was torn, and has been removed: ", in_quotes(repair.torn), "\n");
  }
  if (repair.kept < content.size()) {
    fs::resize_file(path_, repair.kept);
  }
  if (!repair.added.empty()) {
    append_durably(path_, repair.added);
  }
  if (repair.restored_rows > new_rows) {
    std::cerr << text(path_, " had lost ", repair.restored_rows - new_rows,
                      " of its rows, which have been put back\n");
  }
  last_number_ = std::max<Index>(last_number_, repair.last_number);
  stamp_ = stamp();
}

}  // namespace programs
