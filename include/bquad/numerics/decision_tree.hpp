#pragma once

#include <bquad/core/random.hpp>
#include <utility>
#include <vector>

namespace bquad::detail {

/// A classification tree that fits every row. It refers to its data.
class DecisionTree {
 public:
  DecisionTree(const Matrix& x, const std::vector<bool>& labels, std::vector<Index> rows);

  [[nodiscard]] Index size() const { return std::ssize(nodes_); }

  [[nodiscard]] bool classify(const Matrix& points, Index row, Index node = 0) const;

  /// One Gibbs sweep: each threshold is drawn anew from all those that still fit every row.
  void redraw_thresholds(Random& random);

 private:
  /// `peel` cuts off as many negative rows as it can without a positive one.
  enum class Rule : bool { gini, peel };

  struct Node {
    bool label = false;
    Index axis = 0;
    double threshold = 0;
    /// The child at or above the threshold, or 0 in a leaf. The other child follows its parent.
    Index above = 0;
  };

  [[nodiscard]] std::pair<std::vector<Index>, std::vector<Index>> divided(
      const Node& node, const std::vector<Index>& rows) const;

  /// What a cut gains from one of its sides.
  static double merit(Rule rule, double count, double positives);

  /// False if a leaf is left with rows of both classes.
  bool grow(std::vector<Index> rows, Rule rule);

  void redraw(Index index, const std::vector<Index>& rows, Random& random);

  const Matrix& x_;
  const std::vector<bool>& labels_;
  std::vector<Index> rows_;
  std::vector<Node> nodes_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/numerics/decision_tree.ipp>
#endif
