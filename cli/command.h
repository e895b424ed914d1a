// The subcommands of `everyfloat`. A program has those that are linked into it.
#pragma once

#include <functional>
#include <initializer_list>

#include "common/error.h"

namespace CLI {
class App;
}

namespace everyfloat::cli {

using Action = std::function<Verdict()>;

// Define one at namespace scope. `declare` adds the options, and returns what to do once they
// have been parsed.
struct Command {
  Command(const char* name, const char* summary, Action (*declare)(CLI::App& command)) noexcept;
};

// `preset` stands before the user's arguments, as "eval", "f32-sigmoid" does in //eval:f32-sigmoid.
int Main(int argc, char** argv, std::initializer_list<const char*> preset);

}  // namespace everyfloat::cli
