#include "fit/stoppable.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "common/error.h"

namespace everyfloat::fit {
namespace {

constexpr int kThrew = 99;  // The exit status of a child whose text is a message.

[[noreturn]] void RunChild(const std::function<std::string()>& work, int cpu_seconds, int output) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::signal(SIGPROF, SIG_DFL);
  const itimerval timer{.it_value = {.tv_sec = cpu_seconds}};
  setitimer(ITIMER_PROF, &timer, nullptr);
  dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);  // Where Sollya would print.

  std::string text;
  int status = 0;
  try {
    text = work();
  } catch (const std::exception& error) {
    text = error.what();
    status = kThrew;
  }
  FILE* stream = fdopen(output, "w");
  const bool sent = std::fwrite(text.data(), 1, text.size(), stream) == text.size();
  _exit(sent && std::fclose(stream) == 0 ? status : 1);
}

}  // namespace

std::string RunStoppable(const std::function<std::string()>& work, int cpu_seconds) {
  std::signal(SIGCHLD, SIG_DFL);  // If our parent left it ignored, the child's status is lost.
  int ends[2];
  const pid_t child = pipe(ends) == 0 ? fork() : -1;
  if (child < 0) throw Error("cannot start the fit: {}", std::strerror(errno));
  if (child == 0) RunChild(work, cpu_seconds, ends[1]);
  close(ends[1]);

  std::string text;
  char buffer[1 << 16];
  for (ssize_t count; (count = read(ends[0], buffer, sizeof buffer)) > 0;) {
    text.append(buffer, count);
  }
  close(ends[0]);
  int status = 0;
  waitpid(child, &status, 0);
  if (status == 0) return text;
  if (WIFEXITED(status) && WEXITSTATUS(status) == kThrew) throw Error("{}", text);
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF) {
    throw Error(
        "the fit did not converge within {} s of CPU time; narrow the domain, lower the degree or "
        "raise --time-limit",
        cpu_seconds);
  }
  throw Error("the fit was ended by {}; narrow the domain or lower the degree",
              WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "a failure in Sollya");
}

}  // namespace everyfloat::fit
