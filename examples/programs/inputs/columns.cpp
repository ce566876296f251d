#include "inputs/columns.hpp"

#include "table/names.hpp"
#include "table/runs_format.hpp"

namespace programs {
namespace {

bool contains(const std::vector<Index>& columns, Index column) {
  return std::find(columns.begin(), columns.end(), column) != columns.end();
}

std::vector<Index> columns_named(const Table& table, const std::string& option,
                                 const std::vector<std::string>& names) {
  std::vector<Index> columns;
  const auto add = [&](Index column) {
    require(!contains(columns, column), "the column ", in_quotes(table.names()[column]),
            " is named twice");
    columns.push_back(column);
  };
  for (std::size_t i = 0; i < names.size(); ++i) {
    std::string name = names[i];
    if (is_pattern_among(name, table.names())) {
      std::ranges::for_each(
          names_chosen_by(option, name, table.names(), "columns of " + table.file_name()), add);
      continue;
    }
    // The command line has cut a name that holds commas.
    while (i + 1 < names.size() && !table.find(names[i + 1]) &&
           table.find(name + "," + names[i + 1])) {
      name += "," + names[++i];
    }
    add(table.column(name));
  }
  return columns;
}

/// The outputs of a campaign with several stand after its inputs, and nothing else tells them
/// apart.
std::vector<Index> campaign_outputs(const Table& table, const std::vector<Index>& inputs,
                                    const std::vector<Index>& ignored, bool are_all_named) {
  require(are_all_named, table.file_name(),
          " is a table of runs with several outputs, so give --target for each, or --inputs");
  std::vector<Index> outputs;
  for (Index column = std::ranges::max(inputs) + 1; column < std::ssize(table.names()); ++column) {
    if (!contains(ignored, column)) {
      outputs.push_back(column);
    }
  }
  return outputs;
}

}  // namespace

Inputs::Inputs(const Table& table, const ColumnOptions& options, const std::vector<Index>& targets)
    : table_(&table),
      columns_(columns_named(table, "--inputs", options.inputs)),
      listed_(!columns_.empty()) {
  const std::vector<Index> ignored = columns_named(table, "--ignore", options.ignored);
  for (Index column = 0; column < std::ssize(table.names()) && !listed_; ++column) {
    if (!contains(targets, column) && !contains(ignored, column)) {
      columns_.push_back(column);
    }
  }
  require(!columns_.empty(), table.file_name(),
          " has no column left to be an input; its columns are ", joined(table.names()));
  for (const Index column : columns_) {
    names_.push_back(table.names()[column]);
    require(!contains(targets, column) && !contains(ignored, column), "the column ",
            in_quotes(names_.back()), " cannot be both an input and a target or ignored");
  }
}

Inputs::Inputs(std::vector<std::string> names) : names_(std::move(names)) {}

Index Inputs::find(const std::string& name) const {
  if (table_ != nullptr) {
    return std::ranges::find(columns_, table_->find(name).value_or(-1)) - columns_.begin();
  }
  const std::vector<std::size_t> meant = names_meant_by(name, names_);
  return meant.size() == 1 ? static_cast<Index>(meant[0])
                           : std::ranges::find(names_, name) - names_.begin();
}

bool Inputs::has(const std::string& name) const { return find(name) < size(); }

Index Inputs::axis(const std::string& option, const std::string& name) const {
  const Index found = find(name);
  require(found < size(), option, " names ", in_quotes(name),
          table_ != nullptr && !table_->find(name) ? ", but there is no column of that name"
                                                   : ", which is not an input",
          "; the inputs are ", joined(names_),
          table_ != nullptr
              ? ". If the values are in another column, give --target" + table_->advice_on_names()
              : "");
  return found;
}

std::map<Index, std::string> Inputs::assign(const std::string& option,
                                            const std::vector<std::string>& texts) const {
  std::map<Index, std::string> values;
  std::optional<std::string> for_the_rest;
  for (const std::string& text : texts) {
    const Assignment assignment = parse_assignment(text);
    if (assignment.column.empty()) {
      require(!for_the_rest, option, " is given twice without a column; write ", option,
              " COLUMN=... for each of ", joined(names_));
      for_the_rest = assignment.value;
    } else {
      require(values.emplace(axis(option, assignment.column), assignment.value).second, option,
              " is given twice for ", in_quotes(assignment.column));
    }
  }
  for (Index each = 0; each < size() && for_the_rest; ++each) {
    values.emplace(each, *for_the_rest);
  }
  return values;
}

std::map<Index, double> Inputs::lengthscales(const std::vector<std::string>& texts) const {
  std::map<Index, double> values;
  for (const auto& [each, text] : assign("--lengthscale", texts)) {
    const std::optional<double> value = parse_number(text);
    require(value.has_value(), "--lengthscale is ", in_quotes(text), ", but must be a number");
    values[each] = require_positive("--lengthscale", value.value_or(0));
  }
  return values;
}

void Inputs::refuse_row_counters(const Matrix& x,
                                 const std::vector<std::string>& assignments) const {
  std::vector<std::string> with_column;
  std::copy_if(assignments.begin(), assignments.end(), std::back_inserter(with_column),
               [](const std::string& text) { return !parse_assignment(text).column.empty(); });
  const std::map<Index, std::string> named = assign("an option", with_column);
  for (Index each = 0; each < size() && size() > 1 && !listed_ && x.rows() > 2; ++each) {
    const auto column = x.col(each).array();
    const bool counts = table_->coding(columns_[each]).kind() == Coding::Kind::number &&
                        (column == column.round()).all() &&
                        (column.tail(x.rows() - 1) > column.head(x.rows() - 1)).all();
    const std::string name = lower_case(names_[each]);
    require(
        named.contains(each) || !(counts || name == "id" || name == "index"), "the column ",
        in_quotes(names_[each]),
        " looks like a row index; leave it out with --ignore, or name it in --inputs if it is one");
  }
}

std::vector<Index> target_columns(const Table& table, const ColumnOptions& options,
                                  const std::vector<std::string>& measures) {
  require(!table.names().empty(), table.file_name(), " is empty");
  std::vector<Index> targets = columns_named(table, "--target", options.targets);
  const std::vector<Index> ignored = columns_named(table, "--ignore", options.ignored);
  std::vector<Index> inputs = columns_named(table, "--inputs", options.inputs);
  for (const std::string& text : measures) {
    if (const std::string name = parse_assignment(text).column; !name.empty()) {
      inputs.push_back(table.column(name));
    }
  }
  if (targets.empty() && table.is_runs_table() && table.names().back() != value_column) {
    // A region's inputs come first, and are named by no option.
    const bool each_names_one = !measures.empty() && inputs.size() == measures.size();
    targets = campaign_outputs(table, inputs, ignored, !options.inputs.empty() || each_names_one);
  }
  for (Index column = std::ssize(table.names()) - 1; column >= 0 && targets.empty(); --column) {
    if (!contains(ignored, column) && !contains(inputs, column)) {
      const std::optional<std::string>& example = table.text_example(column);
      require(!example, "the column ", in_quotes(table.names()[column]),
              " would be the target, but it holds text such as ", in_quotes(example.value_or("")),
              "; leave it out with --ignore, give --target, or save it as plain numbers");
      targets.push_back(column);
    }
  }
  require(!targets.empty(), table.file_name(), " has no column left to be the target");
  return targets;
}

std::vector<Index> matching_columns(const Table& table, bool inputs_are_named, const Inputs& inputs,
                                    const std::vector<Index>& left_out) {
  ColumnOptions options;
  if (table.has_header() && inputs_are_named) {
    options.inputs = inputs.names();
  }
  std::vector<Index> columns = Inputs(table, options, left_out).columns();
  require(std::ssize(columns) == inputs.size(), table.file_name(), " has ", columns.size(),
          " columns of inputs, but there are ", inputs.size(), " inputs: ", joined(inputs.names()));
  return columns;
}

void adopt_codings(Table& table, const std::vector<Index>& columns,
                   const std::vector<Coding>& codings) {
  for (std::size_t i = 0; i < columns.size(); ++i) {
    table.holds_input(columns[i]);
    const Coding& found = table.coding(columns[i]);
    if (codings[i].kind() == Coding::Kind::category || !table.has_values(columns[i])) {
      table.set_coding(columns[i], codings[i]);
    } else {
      require(found.kind() == codings[i].kind(), "the column ",
              in_quotes(table.names()[columns[i]]), " of ", table.file_name(), " holds ",
              found.description(), ", but its measure is of ", codings[i].description(),
              "; write both alike, with dates as in uniform(2024-03-01,2024-03-21)");
    }
  }
}

std::vector<std::string> numbered_names(const std::string& stem, Index count) {
  std::vector<std::string> names;
  for (Index i = 1; i <= count; ++i) {
    names.push_back(stem + std::to_string(i));
  }
  return names;
}

void print_table(const std::vector<std::string>& names,
                 const std::function<double(Index, Index)>& value, Index rows,
                 const std::vector<Coding>& codings, std::ostream& out) {
  print_header(names, out);
  print_rows(value, rows, std::ssize(names), codings, out);
}

void print_header(const std::vector<std::string>& names, std::ostream& out) {
  for (const std::string& name : names) {
    out << csv_field(name) << (&name != &names.back() ? ',' : '\n');
  }
}

void print_rows(const std::function<double(Index, Index)>& value, Index rows, Index columns,
                const std::vector<Coding>& codings, std::ostream& out) {
  std::string line;
  for (Index row = 0; row < rows; ++row) {
    line.clear();
    for (Index column = 0; column < columns; ++column) {
      const std::string field = column < std::ssize(codings)
                                    ? codings[column].text_of(value(row, column))
                                    : exact_text(value(row, column));
      line += column < std::ssize(codings) && codings[column].kind() == Coding::Kind::category
                  ? csv_field(field)
                  : field;
      line += column + 1 < columns ? ',' : '\n';
    }
    out << line;
  }
}

}  // namespace programs
