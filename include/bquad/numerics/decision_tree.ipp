#pragma once

#include <algorithm>
#include <bquad/numerics/decision_tree.hpp>
#include <numeric>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE DecisionTree::DecisionTree(const Matrix& x, const std::vector<bool>& labels,
                                        std::vector<Index> rows)
    : x_(x), labels_(labels), rows_(std::move(rows)) {
  // The Gini index strays when one class is rare, so two trees are grown and the smaller is kept.
  const bool peeled_fits = grow(rows_, Rule::peel);
  std::vector<Node> peeled = std::exchange(nodes_, {});
  grow(rows_, Rule::gini);
  if (peeled_fits && peeled.size() <= nodes_.size()) {
    nodes_ = std::move(peeled);
  }
}

BQUAD_INLINE bool DecisionTree::classify(const Matrix& points, Index row, Index node) const {
  while (nodes_[node].above > 0) {
    node = points(row, nodes_[node].axis) < nodes_[node].threshold ? node + 1 : nodes_[node].above;
  }
  return nodes_[node].label;
}

BQUAD_INLINE void DecisionTree::redraw_thresholds(Random& random) { redraw(0, rows_, random); }

BQUAD_INLINE std::pair<std::vector<Index>, std::vector<Index>> DecisionTree::divided(
    const Node& node, const std::vector<Index>& rows) const {
  std::pair<std::vector<Index>, std::vector<Index>> sides;
  for (const Index row : rows) {
    (x_(row, node.axis) < node.threshold ? sides.first : sides.second).push_back(row);
  }
  return sides;
}

BQUAD_INLINE double DecisionTree::merit(Rule rule, double count, double positives) {
  return rule == Rule::gini ? square(positives) / count : (positives == 0 ? count : 0);
}

BQUAD_INLINE bool DecisionTree::grow(std::vector<Index> rows, Rule rule) {
  const auto count = static_cast<double>(rows.size());
  const auto positives = static_cast<double>(
      std::count_if(rows.begin(), rows.end(), [&](Index row) { return labels_[row]; }));
  Node node{2 * positives > count};
  const bool pure = positives == 0 || positives == count;
  double best = 0;
  for (Index axis = 0; axis < x_.cols() && !pure; ++axis) {
    std::sort(rows.begin(), rows.end(),
              [&](Index a, Index b) { return x_(a, axis) < x_(b, axis); });
    double below = 0;
    for (std::size_t i = 1; i < rows.size(); ++i) {
      below += labels_[rows[i - 1]] ? 1 : 0;
      const auto before = static_cast<double>(i);
      const double gain =
          merit(rule, before, below) + merit(rule, count - before, positives - below);
      const double middle = std::midpoint(x_(rows[i - 1], axis), x_(rows[i], axis));
      if (gain > best + 1e-9 && middle > x_(rows[i - 1], axis)) {
        best = gain;
        node = {node.label, axis, middle};
      }
    }
  }
  const Index index = size();
  nodes_.push_back(node);
  if (best == 0) {
    return pure;
  }
  auto [lower, upper] = divided(node, rows);
  const bool lower_fits = grow(std::move(lower), rule);
  nodes_[index].above = size();
  return grow(std::move(upper), rule) && lower_fits;
}

BQUAD_INLINE void DecisionTree::redraw(Index index, const std::vector<Index>& rows,
                                       Random& random) {
  Node& node = nodes_[index];
  if (node.above == 0) {
    return;
  }
  // Only rows that the two sides would label differently hold the threshold in place.
  double lower = -infinity;
  double upper = infinity;
  for (const Index row : rows) {
    const double value = x_(row, node.axis);
    if (classify(x_, row, index + 1) != classify(x_, row, node.above)) {
      lower = value < node.threshold ? std::max(lower, value) : lower;
      upper = value < node.threshold ? upper : std::min(upper, value);
    }
  }
  if (const double drawn = lower + random.uniform() * (upper - lower);
      drawn > lower && drawn < upper) {
    node.threshold = drawn;
  }
  const auto [below, above] = divided(node, rows);
  redraw(index + 1, below, random);
  redraw(node.above, above, random);
}

}  // namespace bquad::detail
