#include "fit/graph.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace everyfloat::fit {
namespace {

template <class Number>
Number Apply(char op, const Number& a, const Number& b) {
  if (op == '+') return a + b;
  if (op == '-') return a - b;
  if (op == '*') return a * b;
  return a / b;
}

}  // namespace

Graph::Node Graph::Intern(const Step& step) {
  if (step.IsOperation() && steps_[step.a].op == 'c' && steps_[step.b].op == 'c') {
    return Constant(Apply(step.op, steps_[step.a].constant, steps_[step.b].constant));
  }
  const auto [entry, is_new] =
      interned_.emplace(std::tuple(step.op, step.a, step.b, step.constant), steps_.size());
  if (is_new) steps_.push_back(step);
  return entry->second;
}

bool Graph::Is(Node node, int value) const {
  return steps_[node].op == 'c' && steps_[node].constant == value;
}

Graph::Node Graph::Constant(const Rational& value) { return Intern({'c', 0, 0, value}); }

Graph::Node Graph::Add(Node a, Node b) {
  if (Is(a, 0)) return b;
  return Is(b, 0) ? a : Intern({'+', a, b});
}

Graph::Node Graph::Subtract(Node a, Node b) { return Is(b, 0) ? a : Intern({'-', a, b}); }

Graph::Node Graph::Multiply(Node a, Node b) {
  if (Is(a, 0) || Is(b, 1)) return a;
  return Is(b, 0) || Is(a, 1) ? b : Intern({'*', std::max(a, b), std::min(a, b)});
}

Graph::Node Graph::Divide(Node a, Node b) { return Is(b, 1) ? a : Intern({'/', a, b}); }

void Graph::Finish(Node result) {
  std::vector<bool> needed(result + 1);
  needed[kX] = needed[result] = true;
  for (Node node = result; node > kX; --node) {
    if (needed[node]) needed[steps_[node].a] = needed[steps_[node].b] = true;
  }
  std::vector<Step> kept;
  std::vector<Node> renumbered(result + 1);
  for (Node node = kX; node <= result; ++node) {
    if (!needed[node]) continue;
    const Step& step = steps_[node];
    renumbered[node] = kept.size();
    kept.push_back({step.op, renumbered[step.a], renumbered[step.b], step.constant});
  }
  steps_ = std::move(kept);
  interned_.clear();
}

Cost Graph::Count() const {
  Cost cost;
  std::vector<int> counted(steps_.size());
  std::vector<int> free(steps_.size());
  for (Node node = kX; node < steps_.size(); ++node) {
    const auto& [op, a, b, constant] = steps_[node];
    if (!steps_[node].IsOperation()) continue;
    const bool adds = op == '+' || op == '-';
    const bool by_constant = steps_[b].op == 'c' || (op == '*' && steps_[a].op == 'c');
    counted[node] = std::max(counted[a], counted[b]) + (adds ? 0 : 1);
    free[node] = std::max(free[a], free[b]) + (adds || by_constant ? 0 : 1);
    if (adds) {
      ++cost.additions;
    } else if (op == '/') {
      ++cost.divisions;
    } else {
      ++(by_constant ? cost.constant_products : cost.variable_products);
    }
  }
  cost.depth_constants_counted = counted.back();
  cost.depth_constants_free = free.back();
  return cost;
}

bool Graph::FitsIn(const Type& type) const {
  return std::ranges::all_of(steps_, [&](const Step& step) { return type.Holds(step.constant); });
}

Rational Graph::Evaluate(const Rational& x) const {
  std::vector<Rational> values;
  values.reserve(steps_.size());
  for (const auto& [op, a, b, constant] : steps_) {
    values.push_back(op == 'x' ? x : op == 'c' ? constant : Apply(op, values[a], values[b]));
  }
  return values.back();
}

// A double has over twice the bits of a narrower type, so rounding twice does no harm.
std::vector<double> Graph::Evaluate(const std::vector<double>& inputs, const Type& type) const {
  std::vector<double> values(steps_.size());
  for (Node node = kX; node < steps_.size(); ++node) {
    values[node] = NearestDouble(type.Round(steps_[node].constant));
  }
  std::vector<double> results;
  for (const double x : inputs) {
    values[kX] = x;
    for (Node node = kX; node < steps_.size(); ++node) {
      const Step& step = steps_[node];
      if (!step.IsOperation()) continue;
      values[node] = type.Round(Apply(step.op, values[step.a], values[step.b]));
    }
    results.push_back(values.back());
  }
  return results;
}

std::string Graph::ToC(const std::string& name, const Type& type) const {
  std::string code = fmt::format("{0} {1}({0} x) {{\n", type.c_name, name);
  if (steps_.back().op == 'c') code += "  (void)x;\n";
  std::vector<std::string> names;
  int variables = 0;
  for (const auto& [op, a, b, constant] : steps_) {
    if (op == 'x') {
      names.emplace_back("x");
    } else if (op == 'c') {
      names.push_back((type.name == "f16" ? "(_Float16)" : "") +
                      type.Literal(type.Round(constant)));
    } else {
      names.push_back(fmt::format("t{}", ++variables));
      code += fmt::format("  const {} {} = {} {} {};\n", type.c_name, names.back(), names[a], op,
                          names[b]);
    }
  }
  return code + fmt::format("  return {};\n}}\n", names.back());
}

}  // namespace everyfloat::fit
