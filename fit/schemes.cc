#include "fit/schemes.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

namespace everyfloat::fit {
namespace {

using Node = Graph::Node;

struct Recipe {
  enum Method { kTerms, kNested, kSplit };

  Method method = kSplit;
  bool chebyshev = false;
  bool folded = false;       // Write an even or odd polynomial as one in x^2.
  size_t baby_steps = 2;     // A part with no more coefficients than this is summed term by term.
  bool least_depth = false;  // Split further wherever that sum would be too deep.
  bool factored = false;     // Write a x^(j+h) + b x^j as (a x^j)(x^h + b/a).
};

int Log2Ceiling(size_t n) { return static_cast<int>(std::bit_width(n - 1)); }

Polynomial Trimmed(Polynomial p) {
  while (p.size() > 1 && p.back() == 0) p.pop_back();
  return p;
}

// 0 if p is even, and 1 if it is odd but for its constant.
std::optional<size_t> Parity(const Polynomial& p) {
  bool present[2] = {};
  for (size_t k = 1; k < p.size(); ++k) present[k % 2] |= p[k] != 0;
  if (present[0] && present[1]) return {};
  return present[1] ? 1 : 0;
}

// Adds a polynomial in `variable` to a graph.
class Builder {
 public:
  Builder(Graph& graph, Node variable, const Recipe& recipe)
      : graph_(graph), variable_(variable), recipe_(recipe) {}

  Node Build(const Polynomial& untrimmed) {
    const Polynomial p = Trimmed(untrimmed);
    if (const auto parity = Parity(p); parity && recipe_.folded && p.size() > 2) {
      return Folded(p, *parity);
    }
    if (recipe_.method == Recipe::kTerms) return Terms(p);
    if (recipe_.method == Recipe::kNested) return recipe_.chebyshev ? Clenshaw(p) : Horner(p);
    return Split(p, Log2Ceiling(p.size()));
  }

 private:
  Node Times(const Rational& constant, Node node) {
    return graph_.Multiply(graph_.Constant(constant), node);
  }
  Node Plus(Node node, const Rational& constant) {
    return graph_.Add(node, graph_.Constant(constant));
  }

  // x^k or T_k, at depth ceil(log2 k).
  Node Member(size_t k) {
    if (k <= 1) return k == 1 ? variable_ : graph_.Constant(1);
    const size_t larger = std::bit_floor(k - 1);
    const Node product = graph_.Multiply(Member(larger), Member(k - larger));
    if (!recipe_.chebyshev) return product;
    return graph_.Subtract(graph_.Add(product, product), Member(2 * larger - k));
  }

  Node Folded(const Polynomial& p, size_t parity) {
    Polynomial half;
    for (size_t k = parity; k < p.size(); k += 2) half.push_back(p[k]);
    Recipe once = recipe_;
    once.folded = false;
    const Node even = Builder(graph_, Member(2), once).Build(half);
    return parity == 0 ? even : Plus(graph_.Multiply(variable_, even), p[0]);
  }

  Node Terms(const Polynomial& p) {
    Node sum = graph_.Constant(0);
    for (size_t k = p.size(); k-- > 0;) sum = graph_.Add(sum, Times(p[k], Member(k)));
    return sum;
  }

  Node Horner(const Polynomial& p) {
    Node sum = graph_.Constant(0);
    for (size_t k = p.size(); k-- > 0;) sum = Plus(graph_.Multiply(sum, variable_), p[k]);
    return sum;
  }

  Node Clenshaw(const Polynomial& p) {
    const Node twice = graph_.Add(variable_, variable_);
    Node current = graph_.Constant(0);
    Node previous = current;
    for (size_t k = p.size(); k-- > 0;) {
      const Node product = graph_.Multiply(k > 0 ? twice : variable_, current);
      const Node rest = graph_.Subtract(graph_.Constant(p[k]), previous);
      previous = std::exchange(current, graph_.Add(product, rest));
    }
    return current;
  }

  // p = high * Member(giant) + low. With least_depth, the result is no deeper than `depth`.
  Node Split(const Polynomial& untrimmed, int depth) {
    Polynomial low = Trimmed(untrimmed);
    const size_t degree = low.size() - 1;
    const bool shallow_enough = !recipe_.least_depth || degree == 0 || Log2Ceiling(degree) < depth;
    if (degree < recipe_.baby_steps && shallow_enough) return Terms(low);

    const size_t step = degree < recipe_.baby_steps ? 1 : recipe_.baby_steps;
    const size_t giant = step * std::bit_floor(degree / step);
    Polynomial high(low.begin() + static_cast<ptrdiff_t>(giant), low.end());
    low.resize(giant);
    for (size_t j = 1; recipe_.chebyshev && j < high.size(); ++j) {
      low[giant - j] -= high[j];  // T(giant + j) = 2 T(giant) T(j) - T(giant - j)
      high[j] *= 2;
    }
    Node factor = Member(giant);
    const size_t top = high.size() - 1;
    if (recipe_.factored && top > 0 &&
        std::ranges::count(high, Rational(0)) == std::ssize(high) - 1) {
      factor = Plus(factor, std::exchange(low[top], 0) / high[top]);
    }
    const Node product = graph_.Multiply(Split(high, depth - 1), factor);
    return graph_.Add(product, Split(low, depth));
  }

  Graph& graph_;
  const Node variable_;
  const Recipe recipe_;
};

// `approximation` is in the recipe's basis.
Graph Build(const Approximation& approximation, const Recipe& recipe) {
  Graph graph;
  Node variable = Graph::kX;
  if (recipe.chebyshev) {
    variable = graph.Multiply(graph.Constant(approximation.basis.Scale()), variable);
    variable = graph.Add(variable, graph.Constant(approximation.basis.Shift()));
  }
  Builder builder(graph, variable, recipe);
  const Node numerator = builder.Build(approximation.numerator);
  graph.Finish(graph.Divide(numerator, builder.Build(approximation.denominator)));
  return graph;
}

Approximation InBasis(const Approximation& from, bool chebyshev) {
  if (from.basis.chebyshev == chebyshev) return from;
  const Basis basis{chebyshev, from.basis.domain};
  return {basis, basis.FromMonomial(from.basis.ToMonomial(from.numerator)),
          basis.FromMonomial(from.basis.ToMonomial(from.denominator))};
}

}  // namespace

std::vector<Scheme> SchemesFor(const Approximation& approximation, const Type& type) {
  const Approximation monomial = InBasis(approximation, false);
  const Approximation chebyshev = InBasis(approximation, true);
  std::vector<Scheme> schemes;
  // Of the recipes offered under one name, the best stays.
  const auto offer = [&](std::string_view name, const Recipe& recipe) {
    Graph graph = Build(recipe.chebyshev ? chebyshev : monomial, recipe);
    const auto rank = [&](const Graph& g) { return std::pair(!g.FitsIn(type), g.Count()); };
    if (schemes.empty() || schemes.back().name != name) {
      schemes.push_back({name, std::move(graph)});
    } else if (rank(graph) < rank(schemes.back().graph)) {
      schemes.back().graph = std::move(graph);
    }
  };

  offer("term-by-term", {Recipe::kTerms});
  offer("horner", {Recipe::kNested});
  if (Parity(monomial.numerator) || (monomial.IsRational() && Parity(monomial.denominator))) {
    offer("horner-x2", {.method = Recipe::kNested, .folded = true});
  }
  offer("clenshaw", {.method = Recipe::kNested, .chebyshev = true});
  offer("estrin", {.folded = true});
  constexpr size_t kMaxBabySteps = 16;
  for (size_t steps = 2; steps <= kMaxBabySteps; ++steps) {
    for (const bool folded : {false, true}) {
      offer("paterson-stockmeyer", {.folded = folded, .baby_steps = steps});
    }
  }
  for (size_t steps = 2; steps <= kMaxBabySteps; ++steps) {
    offer("paterson-stockmeyer-chebyshev", {.chebyshev = true, .baby_steps = steps});
  }
  for (size_t steps = 2; steps <= kMaxBabySteps; steps *= 2) {
    for (const bool factored : {false, true}) {
      offer("depth-optimal", {.baby_steps = steps, .least_depth = true, .factored = factored});
    }
  }
  for (size_t steps = 2; steps <= kMaxBabySteps; steps *= 2) {
    offer("depth-optimal-chebyshev", {.chebyshev = true, .baby_steps = steps, .least_depth = true});
  }
  return schemes;
}

}  // namespace everyfloat::fit
