#pragma once

// What a table of runs needs so that it is whole again, after a crash or a save from an editor.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace programs {

/// The columns of a table of runs, before its bookkeeping. Each kind may be in any order.
struct RunsColumns {
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;

  /// The inputs and then the outputs.
  [[nodiscard]] std::vector<std::string> names() const;
};

struct Repair {
  /// The table is cut to so many bytes, and then `added` is appended.
  std::size_t kept = 0;
  std::string added{};
  /// The line that was cut off, if any.
  std::string torn{};
  std::size_t restored_rows = 0;
  /// The greatest run number in the table, once it is repaired.
  std::ptrdiff_t last_number = 0;
  /// Those of its header, in their order.
  std::vector<std::string> names{};
};

enum class Moment : std::uint8_t {
  /// A last line may be torn, and a failed row may have been removed on purpose.
  on_opening,
  during_campaign
};

/// `journal` is the table as it would be if no one else had touched it, or empty. Throws, naming
/// `file_name` and the cause, if `table` is not one of runs with these columns.
Repair repair_of(std::string_view table, std::string_view journal, const RunsColumns& expected,
                 Moment moment, const std::string& file_name);

}  // namespace programs
