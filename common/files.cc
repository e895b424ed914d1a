#include "common/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>
#include <random>

#include "common/error.h"

namespace everyfloat {
namespace {

namespace fs = std::filesystem;

struct Closer {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Closer>;

[[noreturn]] void FailTo(const char* verb, const std::string& path) {
  throw Error("cannot {} '{}': {}", verb, path, std::strerror(errno));
}

bool IsStream(const std::string& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored);
}

// Holds back Ctrl-C and its kin, so that a temporary file is never left behind.
class SignalsHeld {
 public:
  SignalsHeld() {
    sigset_t held;
    sigemptyset(&held);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&held, signal);
    pthread_sigmask(SIG_BLOCK, &held, &before_);
  }
  ~SignalsHeld() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_;
};

// A new file beside its target, which it removes unless it has replaced the target.
class Draft {
 public:
  explicit Draft(const std::string& path) : path_(path) {
    if (path.empty()) throw Error("cannot write a file with an empty name");
    std::error_code error;
    target_ = fs::weakly_canonical(fs::absolute(path), error);  // Through a symbolic link.
    if (error) throw Error("cannot write '{}': {}", path, error.message());
    if (fs::is_directory(target_) || !target_.has_filename()) {
      throw Error("cannot write '{}': it is a folder; name a file", path);
    }
    struct stat old = {};
    const bool replaces = stat(target_.c_str(), &old) == 0;
    if (replaces && access(target_.c_str(), W_OK) != 0) FailTo("write", path);
    draft_ = target_.parent_path() / fmt::format(".everyfloat-{:08x}.tmp", std::random_device()());
    file_.reset(std::fopen(draft_.c_str(), "wbxe"));
    if (!file_) FailTo("write", path);
    if (replaces) fchmod(fileno(file_.get()), old.st_mode & 0777);
  }
  ~Draft() { unlink(draft_.c_str()); }

  void Publish(std::string_view contents) {
    if (std::fwrite(contents.data(), 1, contents.size(), file_.get()) != contents.size() ||
        std::fflush(file_.get()) != 0 || fsync(fileno(file_.get())) != 0 ||
        std::rename(draft_.c_str(), target_.c_str()) != 0) {
      FailTo("write", path_);
    }
  }

 private:
  SignalsHeld held_;
  std::string path_;
  fs::path target_;
  fs::path draft_;
  File file_;
};

}  // namespace

std::string ReadFile(const std::string& path, size_t max_bytes) {
  const File file(std::fopen(path.c_str(), "rbe"));
  if (!file) FailTo("read", path);
  const auto check_size = [&](size_t size) {
    if (size > max_bytes) throw Error("'{}' is over the limit of {} bytes", path, max_bytes);
  };
  std::string contents;
  std::error_code is_stream;
  if (const size_t size = fs::file_size(path, is_stream); !is_stream) {
    check_size(size);
    contents.reserve(size);
  }
  char buffer[1 << 16];
  while (const size_t count = std::fread(buffer, 1, sizeof buffer, file.get())) {
    check_size(contents.size() + count);
    contents.append(buffer, count);
  }
  if (std::ferror(file.get())) FailTo("read", path);
  return contents;
}

void CheckWritable(const std::string& path) {
  if (!IsStream(path)) {
    const Draft trial(path);
  } else if (access(path.c_str(), W_OK) != 0) {
    FailTo("write", path);
  }
}

void WriteFile(const std::string& path, std::string_view contents) {
  if (!IsStream(path)) return Draft(path).Publish(contents);
  std::fflush(stdout);  // The stream may be stdout, by another name.
  const File file(std::fopen(path.c_str(), "wbe"));
  if (!file || std::fwrite(contents.data(), 1, contents.size(), file.get()) != contents.size() ||
      std::fflush(file.get()) != 0) {
    FailTo("write", path);
  }
}

}  // namespace everyfloat
