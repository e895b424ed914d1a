// The `eval` and `merge` commands, once their arguments are parsed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/error.h"
#include "common/run/run.h"
#include "eval/sweep.h"

namespace everyfloat {

// Files to write, where a path is given.
struct PagePaths {
  std::optional<std::string> html;
  std::optional<std::string> markdown;
  std::string command;  // For the Markdown page to quote.
};

struct EvaluateOptions {
  SweepOptions sweep;  // Its range is set from these two, for each type:
  std::optional<std::string> range;
  std::optional<std::string> at;
  double timeout_seconds = 5;
  PagePaths pages;
};

// The function's kernels, or only those that dispatch picks.
std::vector<Subject> OurSubjects(Function function, bool picks_only);

// Peers are there for comparison: they decide the verdict only if nothing else is run.
Verdict Evaluate(Run& run, const std::vector<Subject>& subjects, const EvaluateOptions& options);

Verdict EvaluateCaptured(Run& run, Function function, const std::string& inputs_path,
                         const std::string& outputs_path, const EvaluateOptions& options);

void WriteHardInputs(Function function, const std::string& path, const EvaluateOptions& options);

// Joins the result files of all the shards of a run.
Verdict MergeShards(RunOptions options, const std::vector<std::string>& paths,
                    const PagePaths& pages);

// "I/N", counting from 0 or from 1: N/N is 0/N.
Shard ParseShard(const std::string& text);
// The shard that `bazel test` has given this process, if any.
std::optional<Shard> BazelShard();

Faults ParseWaivers(const std::vector<std::string>& names);

}  // namespace everyfloat
