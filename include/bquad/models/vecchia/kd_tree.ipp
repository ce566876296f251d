#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/models/training/search_space.hpp>
#include <bquad/models/vecchia/constants.hpp>
#include <bquad/models/vecchia/kd_tree.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

// An ANOVA kernel lets an input carry a small share of the variance, whatever its lengthscale. The
// fourth root of that share is the distance at which a twice-differentiable function's error of
// interpolation is the same.
BQUAD_INLINE Vector input_weights(const AnyKernel& kernel, const Points& x) {
  const Vector lengths = lengthscales_of(kernel);
  const Vector spreads = column_spreads(x);
  const Matrix here = transposed(copy_of_row(x, 0));
  const double variance = kernel.variance_at(copy_of_row(x, 0));
  return tabulate(x.cols(), [&](Index axis) {
    if (spreads[axis] == 0 || (lengths.size() > 0 && !is_finite(lengths[axis]))) {
      return 0.0;
    }
    if (lengths.size() == 0 || !kernel.stationary()) {
      return 1 / (lengths.size() > 0 ? lengths : spreads)[axis];
    }
    Matrix there = here;
    there(0, axis) += 10 * lengths[axis];
    Matrix covariance(1, 1);
    kernel.tile(here, there, covariance);
    return std::pow(std::max(1 - covariance(0, 0) / variance, epsilon), 0.25) / lengths[axis];
  });
}

BQUAD_INLINE KdTree::KdTree(const Points& x, const Vector& weights)
    : weights_(weights), origin_(copy_of_row(x, 0)), order_(every_row(x.rows())) {
  for (Index axis = 0; axis < x.cols(); ++axis) {
    if (weights[axis] > 0 || (axes_.empty() && axis + 1 == x.cols())) {
      axes_.push_back(axis);
    }
  }
  points_.reserve(x.rows() * width());
  for (Index row = 0; row < x.rows(); ++row) {
    for (const Index axis : axes_) {
      points_.push_back((x(row, axis) - origin_[axis]) * weights[axis]);
    }
  }
  add_node(0, x.rows());
  split(0);
}

BQUAD_INLINE void KdTree::add_node(Index first, Index count) {
  nodes_.push_back({first, count});
  for (int corner = 0; corner < 2; ++corner) {
    corners_.insert(corners_.end(), point(first), point(first) + width());
  }
  double* const least = &corners_[corners_.size() - 2 * width()];
  double* const most = least + width();
  for (Index place = first; place < first + count; ++place) {
    for (Index j = 0; j < width(); ++j) {
      least[j] = std::min(least[j], point(place)[j]);
      most[j] = std::max(most[j], point(place)[j]);
    }
  }
}

BQUAD_INLINE void KdTree::split(Index node) {
  const Index first = nodes_[node].first;
  const Index count = nodes_[node].count;
  if (count <= vecchia::leaf_rows) {
    return;
  }
  const auto side = [&](Index j) { return upper(node)[j] - lower(node)[j]; };
  Index axis = 0;
  for (Index j = 1; j < width(); ++j) {
    axis = side(j) > side(axis) ? j : axis;
  }
  const bool are_copies = side(axis) == 0;
  Index half = count / 2;
  if (!are_copies) {
    Vector values = tabulate(count, [&](Index i) { return point(first + i)[axis]; });
    double* const middle = values.data() + half;
    std::nth_element(values.data(), middle, values.data() + count);
    const double median = *middle;
    // Rows that are level with the median stay together, on the side that has the fewer others.
    const Index below = half - std::count(values.data(), middle, median);
    const Index level = std::count(values.data(), values.data() + count, median);
    const bool ties_go_first = below < count - below - level;
    const auto goes_first = [&](Index place) {
      return point(place)[axis] < median || (ties_go_first && point(place)[axis] == median);
    };
    half = below + (ties_go_first ? level : 0);
    for (Index left = first, right = first + half; left < first + half; ++left) {
      if (!goes_first(left)) {
        while (!goes_first(right)) {
          ++right;
        }
        std::swap(order_[left], order_[right]);
        double* const mine = &points_[left * width()];
        std::swap_ranges(mine, mine + width(), &points_[right * width()]);
      }
    }
  }
  const Index child = size();
  add_node(first, half);
  add_node(first + half, count - half);
  nodes_[node] = {first, count, child, axis,
                  are_copies ? infinity : (upper(child)[axis] + lower(child + 1)[axis]) / 2};
  split(child);
  split(child + 1);
}

BQUAD_INLINE std::vector<Index> KdTree::rows(Index node) const {
  const auto first = order_.begin() + nodes_[node].first;
  return {first, first + nodes_[node].count};
}

BQUAD_INLINE std::vector<Index> KdTree::cells(Index most) const {
  std::vector<Index> found;
  for (std::vector<Index> waiting{0}; !waiting.empty();) {
    const Node& node = nodes_[waiting.back()];
    if (node.count <= most || node.child == 0) {
      found.push_back(waiting.back());
      waiting.pop_back();
    } else {
      waiting.back() = node.child + 1;
      waiting.push_back(node.child);
    }
  }
  return found;
}

BQUAD_INLINE Index KdTree::child_for(Index node, const Points& x, Index row) const {
  const Node& parent = nodes_[node];
  const Index axis = axes_[parent.axis];
  return parent.child + ((x(row, axis) - origin_[axis]) * weights_[axis] > parent.cut ? 1 : 0);
}

BQUAD_INLINE double KdTree::gap(Index node, const double* from, const double* to) const {
  const double* const least = lower(node);
  const double* const most = upper(node);
  return sum_of(width(), [&](Index j) {
    const double apart = std::max(least[j] - to[j], from[j] - most[j]);
    return square((apart + std::abs(apart)) / 2);  // its positive part, with no branch
  });
}

BQUAD_INLINE std::vector<Index> KdTree::neighbourhood(Index node, Index count) const {
  using Entry = std::pair<double, Index>;
  const Index wanted = std::min(count, nodes_[0].count) - nodes_[node].count;
  std::vector<Entry> found;
  double reach = infinity;
  const auto keep_nearest = [&] {
    std::nth_element(found.begin(), found.begin() + (wanted - 1), found.end());
    found.resize(wanted);
    reach = found.back().first;
  };
  std::vector<Entry> waiting{{0, 0}};  // a heap, by minus the gap
  for (Index seen = 0; wanted > 0 && !waiting.empty() && -waiting.front().first < reach &&
                       seen < vecchia::search_patience * wanted;) {
    std::pop_heap(waiting.begin(), waiting.end());
    const Index next = waiting.back().second;
    waiting.pop_back();
    const Node& other = nodes_[next];
    if (next != node && other.child != 0) {
      for (const Index child : {other.child, other.child + 1}) {
        waiting.emplace_back(-gap(node, lower(child), upper(child)), child);
        std::push_heap(waiting.begin(), waiting.end());
      }
    } else if (next != node) {
      for (Index place = other.first; place < other.first + other.count; ++place, ++seen) {
        if (const double distance = gap(node, point(place), point(place)); distance <= reach) {
          found.emplace_back(distance, place);
        }
      }
      if (2 * std::ssize(found) >= 3 * wanted) {
        keep_nearest();
      }
    }
  }
  if (wanted > 0) {
    keep_nearest();
  }
  std::vector<Index> chosen;
  for (const Entry& entry : found) {
    chosen.push_back(order_[entry.second]);
  }
  std::sort(chosen.begin(), chosen.end());
  const std::vector<Index> own = rows(node);
  chosen.insert(chosen.end(), own.begin(), own.end());
  return chosen;
}

}  // namespace bquad::detail
