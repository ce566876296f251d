#include "runner/runs_table.hpp"

#include <sys/file.h>
#include <unistd.h>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "table/runs_format.hpp"

namespace programs {
namespace {

std::string last_error() { return std::generic_category().message(errno); }

std::string runs_header(std::vector<std::string> names) {
  for (const std::string& name : names) {
    require(lower_case(name) != value_column && !name.starts_with("bquad_") &&
                name.find_first_of("=+-@#%") != 0 &&
                name.find_first_of("{}\r\n") == std::string::npos,
            "an input may not be named ", in_quotes(name),
            ", since the table of runs could not hold it");
    require(std::count(names.begin(), names.end(), name) == 1, "the input ", in_quotes(name),
            " is named twice");
  }
  names.emplace_back(value_column);
  names.insert(names.end(), bookkeeping_columns.begin(), bookkeeping_columns.end());
  std::ostringstream header;
  print_header(names, header);
  return header.str();
}

}  // namespace

RunsTable::RunsTable(const std::string& path, const Inputs& inputs, std::vector<Coding> codings,
                     bool log_likelihoods)
    : path_(path), file_(nullptr, std::fclose), codings_(std::move(codings)) {
  namespace fs = std::filesystem;
  const std::string header = runs_header(inputs.names());
  require(path != "-" && (!fs::exists(path) || fs::is_regular_file(path)),
          "--runs must name a regular file");
  // The "e" keeps the lock from the simulators, which may outlive a bquad-run that was killed.
  file_.reset(std::fopen(path.c_str(), "ae"));
  require<std::runtime_error>(file_ != nullptr, "cannot write ", path, ": ", last_error());
  if (flock(fileno(file_.get()), LOCK_EX | LOCK_NB) != 0) {
    fail<std::runtime_error>(errno == EWOULDBLOCK ? "another bquad-run is using " + path
                                                  : text("cannot lock ", path, ": ", last_error()));
  }
  // A header that was torn is all that the file holds.
  if (const std::size_t size = fs::file_size(path); size < header.size()) {
    std::ifstream file(path, std::ios::binary);
    if (header.starts_with(std::string(std::istreambuf_iterator<char>(file), {}))) {
      write(header.substr(size));
    }
  }

  Table table(path, {.missing = {.skip = true}});
  std::vector<std::string> expected = inputs.names();
  expected.emplace_back(value_column);
  require(table.is_runs_table(), path,
          " is not a table that bquad-run wrote; give another name to --runs");
  require(
      std::ranges::is_permutation(table.names(), expected) && table.names().back() == value_column,
      path, " has the columns ", joined(table.names()), ", but the measures need ",
      joined(expected), "; give another name to --runs");
  std::vector<Index> columns;
  for (const std::string& name : inputs.names()) {
    columns.push_back(table.column(name));
    axes_.push_back(inputs.axis("--runs", table.names()[axes_.size()]));
  }
  adopt_codings(table, columns, codings_);
  columns.push_back(inputs.size());
  if (log_likelihoods) {
    table.holds_log_likelihoods(columns.back());
  }
  earlier_rows_ = table.read_all(columns);
  require(earlier_rows_.leftCols(inputs.size()).allFinite(), path,
          " has a row that lacks an input; mend or remove it");
  mend_last_line(table.lines_read().empty() ? 1 : table.lines_read().back());

  last_number_ = earlier_rows_.rows();
  std::error_code absent;
  for (const fs::directory_entry& entry :
       fs::directory_iterator(folder_of(0).parent_path(), absent)) {
    const double number = parse_number(entry.path().filename().string()).value_or(0);
    last_number_ = std::max(last_number_, number < 1e9 ? static_cast<Index>(number) : 0);
  }
}

void RunsTable::mend_last_line(std::size_t last_good_line) {
  std::ifstream file(path_, std::ios::binary);
  std::size_t start = 0;
  std::size_t number = 1;
  for (std::string line; std::getline(file, line); start += line.size() + 1, ++number) {
    if (number > last_good_line && !is_ignorable(line)) {
      std::filesystem::resize_file(path_, start);
      return;
    }
    if (file.eof()) {
      write("\n");
    }
  }
}

std::filesystem::path RunsTable::folder_of(Index number) const {
  return std::filesystem::path(path_ + ".d") / text(std::setfill('0'), std::setw(5), number);
}

void RunsTable::append(const RunRecord& run) {
  std::string line;
  for (const Index axis : axes_) {
    const std::string field = codings_[axis].text_of(run.point[axis]);
    line += (codings_[axis].kind() == Coding::Kind::category ? csv_field(field) : field) + ",";
  }
  write(text(line, run.value ? exact_text(*run.value) : "failed", ",", run.number, ",",
             roughly(run.seconds, 4), ",", run.value ? good_status : run.failure, "\n"));
}

void RunsTable::write(const std::string& line) {
  const int descriptor = fileno(file_.get());
  const std::uintmax_t size = std::filesystem::file_size(path_);
  errno = ENOSPC;  // a write that is cut short sets none
  if (::write(descriptor, line.data(), line.size()) != std::ssize(line) || fsync(descriptor) != 0) {
    const std::string cause = last_error();
    std::filesystem::resize_file(path_, size);
    fail<std::runtime_error>(
        "cannot write to ", path_, ": ", cause,
        ". This row was not recorded: ", trimmed(line.substr(0, line.size() - 1)));
  }
}

}  // namespace programs
