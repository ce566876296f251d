#include "table/table.hpp"

#include <numeric>

#include "fuzz/target.hpp"
#include "inputs/columns.hpp"
#include "support/scratch_file.hpp"

namespace fuzz::table {
namespace {

bquad::Matrix all_rows(programs::Table& table) {
  std::vector<bquad::Index> columns(table.names().size());
  std::iota(columns.begin(), columns.end(), 0);
  programs::require(!columns.empty(), "it is empty");
  return table.read_all(columns);
}

/// Counted without the reader's own code for lines.
std::size_t filled_lines(std::string text) {
  std::replace(text.begin(), text.end(), '\r', '\n');
  std::istringstream lines(text);
  std::size_t count = 0;
  for (std::string line; std::getline(lines, line);) {
    count += programs::is_blank(line.substr(line.starts_with("\xEF\xBB\xBF") ? 3 : 0)) ? 0 : 1;
  }
  return count;
}

void check_lines_are_conserved(const programs::Table& table, const std::string& input) {
  using programs::Fate;
  const programs::Ledger& ledger = table.ledger();
  std::size_t reported = 0;
  for (const Fate fate : {Fate::total, Fate::comment, Fate::row_like_comment, Fate::row_like_header,
                          Fate::footer, Fate::torn}) {
    reported += ledger.lines(fate);
  }
  expect((reported > 0) == !table.warnings().empty(), "what is left out is reported");
  const std::size_t entered = ledger.lines(Fate::row) + ledger.lines(Fate::header) + reported;
  // A quoted field may span lines, and blank ones among them.
  const bool has_quotes = input.find('"') != std::string::npos;
  expect(has_quotes ? entered >= filled_lines(input) : entered == filled_lines(input),
         "each line is a row, is in the header, or is left out");
  expect(has_quotes || ledger.lines(Fate::row) == table.lines_read().size(), "each row is given");
}

void check_round_trip(const programs::Table& table, const bquad::Matrix& rows) {
  std::ostringstream text;
  programs::print_table(
      programs::numbered_names("x", rows.cols()),
      [&](bquad::Index i, bquad::Index j) { return rows(i, j); }, rows.rows(), {}, text);
  const ScratchFile file(text.str());
  programs::Table plain(
      file.path(), {.missing = {.values = {"none"}}, .decimal_point = true, .keeps_totals = true});
  const bquad::Matrix again = all_rows(plain);
  expect(again.rows() == std::ssize(table.lines_read()) && again == rows,
         "the rows read back from a plain table");
}

bool check(const std::string& input) {
  const ScratchFile file(input);
  std::optional<programs::Table> table;
  const auto rows = unless_refused([&] { return all_rows(table.emplace(file.path())); });
  if (!rows) {
    return false;
  }
  expect(rows->allFinite(), "every value is finite");
  check_lines_are_conserved(*table, input);
  check_round_trip(*table, *rows);
  table->rewind();
  const bquad::Matrix again = all_rows(*table);
  expect(again.rows() == rows->rows() && again == *rows, "a second pass gives the same rows");
  return true;
}

const Target target(
    "table", check,
    {"x,y\n0.5,1\n-0.25,2500\n0.125,3\n", "# t\n\"\";\"a\";b\r\n\"1\";0,5;1D2\n",
     "t,y\n2024-03-01T12:00Z,1\n3/14/2024,2\n20240301T120000+0530,4\nsum,7\n",
     "A survey\n2\ndepth\nflux\n0.5 1\n0.75 2\n", ",x,y\nA,0.5,1\n#7,0.25,2\n# B,1,2\nC,1,3\n",
     ",a,b\n,0,0\n0,0.5,1.5\n1,0.25,2.5\n", "x;y\nm;s\n0,5;1.323,5\n1,5;962\n2;1.039\n",
     "% gap (mm)   load (N)\n0.5          1\n0.25         2\n",
     "n  v\n-----\n0\t1.5\t\n\f\nn  v\n-----\n1\t2.5\t\n\nTotal time = 3 s\n",
     "x,value,bquad_run,bquad_seconds,bquad_status\n0.5,1,1,0.1,ok\n0.25,2,2,0.1,ok\n0.7"},
    {"\n", "\r", ",", ";", "\t", " ", "\"", "#", "%", "-", ".", ":", "NA", "Total", "\xC2\xA0"});

}  // namespace
}  // namespace fuzz::table
