#include "runner/records/recovery.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "table/delimited.hpp"
#include "table/fields.hpp"
#include "table/file/records.hpp"
#include "table/runs_format.hpp"
#include "text/messages.hpp"

namespace programs {
namespace {

using Words = std::vector<std::string>;

Words fields_of(std::string_view line, char separator = ',') {
  Splitter split(separator);
  const std::vector<std::string_view>& fields = split(line);
  return {fields.begin(), fields.end()};
}

/// A table's text, as its header and the lines after it.
struct RunsText {
  explicit RunsText(std::string_view content) {
    while (!content.empty()) {
      const std::string_view line = take_line(content);
      if (!header.empty() && !line.empty()) {
        lines.push_back(line);
      } else if (!is_ignorable(line)) {
        header = line;
      }
    }
    names = fields_of(header);
  }

  std::string_view header;
  Words names;
  std::vector<std::string_view> lines;
};

/// A run's number and its seconds, which a spreadsheet leaves as they are.
using RunKey = std::pair<double, double>;

/// Nothing for a row that bquad-run did not write.
std::optional<RunKey> key_of(const Words& row, std::size_t columns) {
  if (row.size() < columns) {
    return std::nullopt;
  }
  const RunKey key{parse_number(row[columns - 3]).value_or(-1),
                   parse_number(row[columns - 2]).value_or(-1)};
  constexpr double beyond_any_number = 1e9;
  return key.first >= 0 && key.first < beyond_any_number && key.second >= 0 ? std::optional(key)
                                                                            : std::nullopt;
}

void require_runs_header(const RunsText& table, const RunsColumns& columns,
                         const std::string& file_name) {
  const auto has_our_names = [](const Words& names) {
    return std::ranges::count(names, bookkeeping_columns.back()) > 0;
  };
  for (const auto& [separator, name] : {std::pair{';', "semicolons"}, {'\t', "tabs"}}) {
    require(has_our_names(table.names) || !has_our_names(fields_of(table.header, separator)),
            file_name, " has been saved with ", name,
            " between its fields; save it again with commas, and with decimal points");
  }
  require(has_our_names(table.names), file_name,
          " is not a table that bquad-run wrote; give another name to --runs");
  Words names = table.names;
  std::erase_if(names, [](const std::string& name) {
    return std::ranges::count(bookkeeping_columns, name) > 0;
  });
  const Words expected = columns.names();
  const char* needs = columns.outputs.size() > 1 || std::ranges::count(names, value_column) == 0
                          ? ", but the measures and --output need "
                          : ", but the measures need ";
  for (const std::string& name : names) {
    require(std::ranges::count(expected, name) > 0, file_name, " has a column ", in_quotes(name),
            needs, joined(expected), "; remove that column, or give another name to --runs");
  }
  require(std::ranges::is_permutation(names, expected), file_name, " has the columns ",
          joined(names), needs, joined(expected), "; give another name to --runs");
  require(is_runs_header(table.names) &&
              std::is_permutation(columns.inputs.begin(), columns.inputs.end(), names.begin()) &&
              table.names.size() == expected.size() + bookkeeping_columns.size(),
          file_name, " has had its columns moved or repeated; they must end with ",
          joined(columns.outputs), ", ",
          joined({bookkeeping_columns.begin(), bookkeeping_columns.end()}));
}

std::string header_for(Words names) {
  names.insert(names.end(), bookkeeping_columns.begin(), bookkeeping_columns.end());
  std::string header;
  for (const std::string& name : names) {
    header += csv_field(name) + (&name != &names.back() ? ',' : '\n');
  }
  return header;
}

}  // namespace

std::vector<std::string> RunsColumns::names() const {
  Words all = inputs;
  all.insert(all.end(), outputs.begin(), outputs.end());
  return all;
}

Repair repair_of(std::string_view table, std::string_view journal, const RunsColumns& expected,
                 Moment moment, const std::string& file_name) {
  // A file system may keep the length of a write that a crash cut off, and fill it with zeros.
  table = table.substr(0, table.find_last_not_of('\0') + 1);
  require(table.find('\0') == std::string_view::npos, file_name,
          " is not plain text, and may have been saved as UTF-16 or as a workbook; save it again "
          "as CSV in UTF-8");
  const RunsText known(journal.substr(0, journal.rfind('\n') + 1));
  Repair repair{.kept = table.size()};
  const std::string header =
      known.header.empty() ? header_for(expected.names()) : std::string(known.header) + '\n';
  if (header.starts_with(table)) {
    repair.added = header.substr(table.size());
    table = header;
  }
  RunsText now(table);
  require_runs_header(now, expected, file_name);
  repair.names = now.names;
  const std::size_t columns = now.names.size();

  if (!table.ends_with('\n')) {
    const bool is_torn = moment == Moment::on_opening && !table.ends_with('\r') &&
                         !now.lines.empty() && table.ends_with(now.lines.back()) &&
                         fields_of(now.lines.back()).size() < columns;
    repair.torn = is_torn ? now.lines.back() : "";
    repair.kept -= repair.torn.size();
    repair.added = is_torn ? "" : "\n";
  }

  std::set<RunKey> present;
  for (const std::string_view line : now.lines) {
    if (const std::optional<RunKey> key = key_of(fields_of(line), columns)) {
      present.insert(*key);
    }
  }
  for (const std::string_view line : known.lines) {
    const Words row = fields_of(line);
    const std::optional<RunKey> key = key_of(row, columns);
    if (key && (moment == Moment::during_campaign || row[columns - 1] == good_status) &&
        present.insert(*key).second) {
      require(known.names == now.names, file_name, " has had its columns moved; put them back as ",
              joined(known.names));
      (repair.added += line) += '\n';
      ++repair.restored_rows;
    }
  }
  repair.last_number = present.empty() ? 0 : std::lround(present.rbegin()->first);
  return repair;
}

}  // namespace programs
