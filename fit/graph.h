// A straight-line program in x. A scheme's costs, rounding error and C code are all read from it.
#pragma once

#include <compare>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "fit/numbers.h"

namespace everyfloat::fit {

struct Cost {
  int variable_products = 0;
  int constant_products = 0;
  int additions = 0;
  int divisions = 0;
  int depth_constants_counted = 0;
  int depth_constants_free = 0;

  auto operator<=>(const Cost&) const = default;  // By what is dearest under encryption.
};

class Graph {
 public:
  using Node = size_t;
  static constexpr Node kX = 0;

  // These share equal nodes, and make none to add 0 or to multiply by 0 or 1.
  Node Constant(const Rational& value);
  Node Add(Node a, Node b);
  Node Subtract(Node a, Node b);
  Node Multiply(Node a, Node b);
  Node Divide(Node a, Node b);
  // Drops whatever the result does not need. Call it last.
  void Finish(Node result);

  Cost Count() const;
  bool FitsIn(const Type& type) const;
  Rational Evaluate(const Rational& x) const;
  // Rounds every constant and every operation to the type.
  std::vector<double> Evaluate(const std::vector<double>& inputs, const Type& type) const;
  std::string ToC(const std::string& name, const Type& type) const;

 private:
  struct Step {
    char op;  // One of + - * /, or 'x', or 'c' for a constant.
    Node a = 0;
    Node b = 0;
    Rational constant;

    bool IsOperation() const { return op != 'x' && op != 'c'; }
  };

  Node Intern(const Step& step);
  bool Is(Node node, int value) const;

  std::vector<Step> steps_ = {{'x'}};  // Operands come before their uses, and the result last.
  std::map<std::tuple<char, Node, Node, Rational>, Node> interned_;
};

}  // namespace everyfloat::fit
