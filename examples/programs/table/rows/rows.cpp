#include "table/rows/rows.hpp"

#include <algorithm>

#include "table/fields.hpp"
#include "table/runs_format.hpp"
#include "text/messages.hpp"

namespace programs {
namespace {

constexpr std::size_t lines_to_look_at = 200;

/// Totals and footers are looked for among so many last lines.
constexpr std::size_t longest_ending = 64;

bool has_nul(const Record& record) { return record.text.find('\0') != std::string::npos; }

}  // namespace

Rows::Rows(const std::string& path, FormatHints hints)
    : hints_(std::move(hints)), records_(path, hints_) {
  look_at_head();
  const std::deque<Record>& head = records_.peeked();
  // bquad-run's own table needs no guessing, which a line that was torn could mislead.
  const auto top = std::find_if(head.begin(), head.end(),
                                [](const Record& record) { return !is_ignorable(record.text); });
  const std::vector<std::string> names = SplitLine(top != head.end() ? top->text : "", ',').fields;
  is_runs_table_ = is_runs_header(names);
  if (is_runs_table_) {
    hints_.decimal_comma = hints_.is_secondary = false;
    hints_.decimal_point = hints_.keeps_totals = true;
    hints_.signs_comment = true;
    layout_ = {.names = names,
               .cells = std::vector(names.size(), Cell::word),
               .names_line = top->number,
               .first_row = top->number + 1};
    return;
  }
  std::for_each(head.begin(), head.end(), [&](const Record& record) { refuse_binary(record); });
  try {
    layout_ = detect_layout(head, hints_);
  } catch (const std::invalid_argument& error) {
    fail(file().name(), ": ", error.what());
  }
  splitter_ = Splitter(layout_.separator);
}

void Rows::look_at_head() {
  constexpr std::size_t most_bytes = 8 * longest_line;
  std::size_t bytes = 0;
  std::size_t useful = 0;
  bool has_rows = false;  // a Geo-EAS file may first have a line for each of many names
  while (useful < lines_to_look_at + (has_rows ? 0 : most_columns) && bytes < most_bytes) {
    const Record* record = records_.peek(records_.peeked().size());
    if (record == nullptr) {
      return;
    }
    bytes += sizeof(Record) + record->text.size();
    if (record->number >= hints_.first_row && comment_sign_length(record->text) == 0) {
      has_rows =
          ++useful > 2 && (has_rows || trimmed(record->text).find_first_of("0123456789+-.") == 0);
    }
  }
  // Rows with labels such as #7 may fill the head too.
  const Record& last = records_.peeked().back();
  require(useful > 1 || (last.number >= hints_.first_row &&
                         last.text.find_first_of("0123456789") == comment_sign_length(last.text)),
          file().name(), ": its rows start past the limit of ", most_bytes >> 20U, " MiB");
}

std::vector<std::vector<std::string>> Rows::leading_fields() const {
  std::vector<std::vector<std::string>> columns(layout_.names.size());
  Splitter splitter(layout_.separator);
  for (const Record& record : records_.peeked()) {
    const bool is_comment =
        comment_sign_length(record.text) > 0 &&
        !(layout_.starts_with_label() && hints_.signs_comment != true && layout_.fits(record.text));
    if (record.number >= layout_.first_row && !is_comment && !is_rule(record.text)) {
      const RowFields& fields = splitter(record.text);
      for (std::size_t i = 0; i < std::min(columns.size(), fields.size()); ++i) {
        if (!hints_.missing.names(fields[i], std::nullopt)) {
          columns[i].emplace_back(fields[i]);
        }
      }
    }
  }
  return columns;
}

bool Rows::take(const std::function<Fate(const RowFields&)>& read) {
  while (records_.next(current_)) {
    const Fate fate = current_fate();
    last_fate_ = fate == Fate::row ? read(splitter_(current_.text)) : fate;
    ledger_.enter(last_fate_, current_);
    if (fate == Fate::row) {
      return true;
    }
  }
  return false;
}

Fate Rows::current_fate() {
  if (current_.number < layout_.first_row) {
    return fate_in_header();
  }
  const std::size_t sign = comment_sign_length(current_.text);
  if (is_runs_table_ && sign == 0 && !current_.has_line_end &&
      (has_nul(current_) || splitter_(current_.text).size() < layout_.names.size())) {
    return Fate::torn;
  }
  refuse_binary(current_);
  if (is_rule(current_.text) || repeats_header(current_)) {
    return Fate::header;
  }
  if (sign > 0) {
    return fate_with_sign(sign);
  }
  if (last_fate_ == Fate::footer || starts_footer()) {
    return Fate::footer;
  }
  refuse_joined_rows();
  return Fate::row;
}

Fate Rows::fate_in_header() {
  header_texts_.emplace(trimmed(current_.text));
  const std::size_t sign = comment_sign_length(current_.text);
  const bool is_plain_comment =
      sign > 0 && (is_runs_table_ || current_.text.find(' ', sign) == sign);
  if (current_.number == layout_.names_line || hints_.first_row > 0 || is_plain_comment) {
    return Fate::header;
  }
  const SplitLine line(current_.text, layout_.separator);
  const bool is_of_another_table = line.values() > 1 && line.values() == line.used();
  return is_of_another_table || (line.values() > 0 && layout_.fits(current_.text))
             ? Fate::row_like_header
             : Fate::header;
}

Fate Rows::fate_with_sign(std::size_t sign) const {
  const std::string_view line = current_.text;
  const SplitLine split(line, layout_.separator);
  const std::string& first = split.fields[0];
  const bool is_filled_cell = first.size() > 1 && first.find_first_not_of('#') == std::string::npos;
  if (is_runs_table_ || (!layout_.fits(line) && (!is_filled_cell || layout_.cells.size() > 1))) {
    return Fate::comment;
  }
  if (hints_.signs_comment) {
    return *hints_.signs_comment ? Fate::comment : Fate::row;
  }
  if (first_coding_.category_code(first) ||
      (is_filled_cell && split.fields.size() <= layout_.cells.size())) {
    return Fate::row;
  }
  const std::string_view bare =
      trimmed(std::string_view(first).substr(std::min(first.size(), sign - line.find(first[0]))));
  if (!layout_.starts_with_label() || line.find_first_of(" \t", sign) == sign ||
      first_coding_.category_code(bare)) {
    return Fate::row_like_comment;
  }
  // Where the other labels are words, #7 is a label too.
  require(first.starts_with('#') && !bare.empty() &&
              bare.find_first_not_of("0123456789") == std::string_view::npos,
          file().name(), ", line ", current_.number, ": ", in_quotes(first),
          " could be a row's label or start a comment; give --comments no or --comments yes");
  return Fate::row;
}

bool Rows::repeats_header(const Record& record) const {
  // A header of numbers may be the same as a row, unless it lacks a label.
  return header_texts_.contains(trimmed(record.text)) && !is_runs_table_ &&
         (!layout_.fits(record.text) || record.text[0] == layout_.separator ||
          std::none_of(layout_.cells.begin(), layout_.cells.end(), is_value));
}

bool Rows::is_footer_text(const Record& record) const {
  const SplitLine line(record.text, layout_.separator);
  const bool is_short_text = line.values() == 0 && line.count(Cell::word) > 0 &&
                             line.fields.size() != layout_.cells.size();
  const bool starts_with_text = !layout_.starts_with_label() && !line.cells.empty() &&
                                line.cells[0] == Cell::word &&
                                (line.values() == 0 || line.fields.size() != layout_.cells.size() ||
                                 layout_.clashes(line) > 1);
  return is_ignorable(record.text) || is_rule(record.text) || is_short_text || starts_with_text;
}

// Text that is set off from the rows and runs to the end of the file, as a program's last words do.
bool Rows::starts_footer() {
  if (!current_.follows_blank || is_runs_table_ || ledger_.lines(Fate::row) == 0 ||
      !is_footer_text(current_)) {
    return false;
  }
  std::size_t ahead = 0;
  while (ahead < longest_ending && records_.peek(ahead) != nullptr &&
         is_footer_text(*records_.peek(ahead))) {
    ++ahead;
  }
  return records_.peek(ahead) == nullptr;
}

bool Rows::ends_with(const std::function<bool(const RowFields&)>& test) {
  Splitter splitter(layout_.separator);
  for (std::size_t ahead = 0; ahead < longest_ending; ++ahead) {
    const Record* record = records_.peek(ahead);
    if (record == nullptr) {
      return true;
    }
    const bool may_be_label = layout_.starts_with_label() && layout_.fits(record->text);
    const bool is_row =
        comment_sign_length(record->text) > 0 ? may_be_label : !is_footer_text(*record);
    if (is_row && !test(splitter(record->text))) {
      return false;
    }
  }
  return false;
}

void Rows::refuse_binary(const Record& record) const {
  if (has_nul(record)) [[unlikely]] {
    fail(
        file().name(), ", line ", record.number,
        ": it has a NUL byte, so the file is binary, damaged or in UTF-16; save it as CSV in UTF-8",
        hints_.is_secondary ? "" : ", or give --encoding UTF-16LE");
  }
}

// A stray quote, or a ditto mark, would make one field of all the rows up to the next.
void Rows::refuse_joined_rows() const {
  std::size_t rows = 0;
  for (std::size_t i = 0; i <= current_.breaks.size() && !current_.breaks.empty(); ++i) {
    const std::size_t start = i > 0 ? current_.breaks[i - 1] : 0;
    std::string line = current_.text.substr(
        start, i < current_.breaks.size() ? current_.breaks[i] - start : std::string::npos);
    std::erase(line, '"');
    rows += layout_.fits(line) && SplitLine(line, layout_.separator).values() > 0 ? 1 : 0;
  }
  if (rows > 1) [[unlikely]] {
    fail(file().name(), ", line ", current_.number, ": a quote opens here and closes on line ",
         current_.number + current_.breaks.size(),
         ", which would make one row of several; remove it, or write it as \"\"\"\"");
  }
}

void Rows::rewind() {
  records_.rewind();
  header_texts_.clear();
  last_fate_ = Fate::header;
  ledger_ = {};
}

}  // namespace programs
