#pragma once

#include <bquad/core/types.hpp>
#include <functional>

namespace bquad {

/// A table that is read a block at a time, because it is too large to hold.
struct RowStream {
  /// The next rows, with the inputs and then one or more columns of values. No rows means the end.
  std::function<Matrix()> read{};
  /// Goes back to the first row. Leave it empty if the rows can be read only once; the model is
  /// then chosen from the first block, and the error bar carries a warning.
  std::function<void()> rewind{};
  /// The share of the rows that has been read, for the progress callback. It may be left empty.
  std::function<double()> fraction{};
};

}  // namespace bquad
