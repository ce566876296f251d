#include "table/table.hpp"

#include <numeric>

#include "fuzz/target.hpp"
#include "support/scratch_file.hpp"

namespace fuzz::table {
namespace {

bquad::Matrix all_rows(programs::Table& table) {
  std::vector<bquad::Index> columns(table.names().size());
  std::iota(columns.begin(), columns.end(), 0);
  programs::require(!columns.empty(), "it is empty");
  return table.read_all(columns);
}

bool check(const std::string& input) {
  const ScratchFile file(input);
  std::optional<programs::Table> table;
  const auto rows = unless_refused([&] { return all_rows(table.emplace(file.path())); });
  if (!rows) {
    return false;
  }
  expect(rows->allFinite(), "every value is finite");
  table->rewind();
  const bquad::Matrix again = all_rows(*table);
  expect(again.rows() == rows->rows() && again == *rows, "a second pass gives the same rows");
  return true;
}

const Target target("table", check,
                    {"x,y\n0.5,1\n-0.25,2500\n0.125,3\n", "# t\n\"\";\"a\";b\r\n\"1\";0,5;1D2\n",
                     "t,y\n2024-03-01T12:00Z,1\n3/14/2024,2\nsum,3\n",
                     "A survey\n2\ndepth\nflux\n0.5 1\n0.75 2\n"},
                    {"\n", "\r", ",", ";", "\t", " ", "\"", "#", "%", "-", "NA", "Total"});

}  // namespace
}  // namespace fuzz::table
