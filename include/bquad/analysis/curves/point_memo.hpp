#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/core/function_ref.hpp>
#include <bquad/core/shared.hpp>
#include <list>
#include <memory>
#include <mutex>
#include <utility>

namespace bquad::detail {

/// Remembers a matrix for each of the sets of points that were last asked for, up to so many
/// numbers in all. Any thread may use it.
template <class Key>
class PointMemo {
 public:
  explicit PointMemo(Index capacity) : capacity_(capacity) {}

  std::shared_ptr<const Matrix> operator()(const Key& key, const Points& x,
                                           FunctionRef<Matrix()> compute) const {
    {
      const std::scoped_lock lock(mutex_);
      const auto found = std::find_if(entries_.begin(), entries_.end(), [&](const Entry& each) {
        return each.key == key && are_same(each.x, x);
      });
      if (found != entries_.end()) {
        entries_.splice(entries_.begin(), entries_, found);
        return found->value;
      }
    }
    auto value = shared_new<const Matrix>(compute());
    const std::scoped_lock lock(mutex_);
    entries_.push_front({key, x, value});
    for (size_ += entries_.front().size(); size_ > capacity_ && entries_.size() > 1;
         entries_.pop_back()) {
      size_ -= entries_.back().size();
    }
    return value;
  }

 private:
  struct Entry {
    Key key;
    Matrix x;
    std::shared_ptr<const Matrix> value;

    /// A small entry counts for more, so that there are never many to search.
    [[nodiscard]] Index size() const { return std::max<Index>(x.size() + value->size(), 1 << 14); }
  };

  static bool are_same(const Matrix& a, const Points& b) {
    bool same = a.rows() == b.rows();
    for (Index axis = 0; same && axis < a.cols(); ++axis) {
      same = std::equal(column_of(a, axis), column_of(a, axis) + a.rows(), column_of(b, axis));
    }
    return same;
  }

  Index capacity_;
  mutable std::mutex mutex_;
  mutable std::list<Entry> entries_;
  mutable Index size_ = 0;
};

}  // namespace bquad::detail
