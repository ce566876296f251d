#include "table/rows/ledger.hpp"

#include "table/fields.hpp"
#include "text/messages.hpp"

namespace programs {
namespace {

struct Notice {
  const char* code;
  /// What was done, and why. It is followed by the lines.
  const char* cause;
  std::string remedy{};
};

// With no default, a new fate does not compile until it has its notice.
std::optional<Notice> notice_of(Fate fate, const FormatHints& hints) {
  switch (fate) {
    case Fate::row:
    case Fate::header:
      break;
    case Fate::row_like_total:
      return Notice{"possible_total", "Kept, though like a total or an average of the rows above",
                    "remove what is no row, or give --keep-totals"};
    case Fate::total:
      return Notice{"summary_row", "Left out as a total or an average of the other rows",
                    "if that is wrong, give --keep-totals"};
    case Fate::comment:
      return Notice{"left_out_lines", "Left out as a comment"};
    case Fate::row_like_comment:
      return Notice{"left_out_lines", "Left out as a comment, though with the table's fields",
                    "if the sign is part of a label, give --comments no"};
    case Fate::row_like_header:
      return Notice{"left_out_lines", "Left out as part of the header, though like a row",
                    "if the rows start there, " +
                        hints.remedy("that line to --first-row", "move the names above them")};
    case Fate::footer:
      return Notice{"left_out_lines", "Left out as text under the table"};
    case Fate::torn:
      return Notice{"left_out_lines", "Left out as torn, with too few fields"};
  }
  return std::nullopt;
}

}  // namespace

void Ledger::enter(Fate fate, const Record& record) {
  constexpr std::size_t most_named = 5;
  Entry& entry = entries_[fate];
  ++entry.records;
  entry.lines += 1 + record.breaks.size();
  if (entry.first_numbers.size() < most_named) {
    entry.first_numbers.push_back(record.number);
  }
}

std::size_t Ledger::lines(Fate fate) const {
  return entries_.contains(fate) ? entries_.at(fate).lines : 0;
}

std::vector<bquad::Warning> Ledger::warnings(const std::string& file,
                                             const FormatHints& hints) const {
  std::vector<bquad::Warning> all;
  for (const auto& [fate, entry] : entries_) {
    const std::optional<Notice> notice = notice_of(fate, hints);
    if (!notice) {
      continue;
    }
    std::vector<std::string> numbers;
    for (const std::size_t number : entry.first_numbers) {
      numbers.push_back(std::to_string(number));
    }
    const std::size_t others = entry.records - numbers.size();
    const std::string message =
        text(notice->cause, entry.records > 1 ? ": lines " : ": line ", joined(numbers),
             others > 0 ? text(" and ", others, " more") : "", " of ", file,
             notice->remedy.empty() ? "" : "; ", notice->remedy, ".");
    // A result keeps one warning of each code.
    if (!all.empty() && all.back().code == notice->code) {
      all.back().message += " " + message;
    } else {
      all.push_back({notice->code, message});
    }
  }
  return all;
}

}  // namespace programs
