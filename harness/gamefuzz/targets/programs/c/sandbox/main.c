// Usage: sandbox RECORD_FD FILES_FD LIBRARY COMMAND...
//
// Starts the command in new namespaces with the library preloaded, sends it the record's message,
// and writes to the record how that went. No process of the namespace outlives the sandbox.
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sandbox.h"

#define LIBRARY_PATH SCRATCH "/tracer.so"

enum { RECORD_ARGUMENT = 1, FILES_ARGUMENT, LIBRARY_ARGUMENT, COMMAND_ARGUMENT };

// It is the same for every user, and names none of the user's services.
static char* const ENVIRONMENT[] = {
    "HOME=" HOME, "TMPDIR=" HOME, "PATH=/usr/local/bin:/usr/bin:/bin", "LD_PRELOAD=" LIBRARY_PATH,
    NULL,
};

// Gives an open file a fixed path, which still works in a program that closes what it inherits.
static bool publish(int file, const char* path) {
  char target[32];
  snprintf(target, sizeof target, "/proc/1/fd/%d", file);
  return fcntl(file, F_SETFD, FD_CLOEXEC) == 0 && symlink(target, path) == 0;
}

static _Noreturn void run(struct Record* record, char** command, int input, int output) {
  dup2(input, STDIN_FILENO);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
  for (int number = 1; number < NSIG; number++) signal(number, SIG_DFL);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  // A program may order things by address. Where this is forbidden, such a program's traces vary.
  personality(ADDR_NO_RANDOMIZE);
  execve(command[0], command, ENVIRONMENT);
  record->status = errno;
  record->ending = ENDING_NOT_RUN;
  _exit(errno);
}

static void keep_last_output(struct Record* record, int output) {
  struct stat status;
  if (fstat(output, &status)) return;
  off_t start = status.st_size > OUTPUT_ROOM ? status.st_size - OUTPUT_ROOM : 0;
  ssize_t size = pread(output, record->output, OUTPUT_ROOM, start);
  record->output_size = size > 0 ? size : 0;
}

int main(int count, char** arguments) {
  if (count <= COMMAND_ARGUMENT) return EXIT_FAILURE;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  int shared = atoi(arguments[RECORD_ARGUMENT]), files = atoi(arguments[FILES_ARGUMENT]);
  struct Record* record = mmap(NULL, sizeof *record, PROT_READ | PROT_WRITE, MAP_SHARED, shared, 0);
  if (record == MAP_FAILED) return EXIT_FAILURE;
  int library = open(arguments[LIBRARY_ARGUMENT], O_RDONLY);
  require(record, library >= 0, "opening the tracer's library");

  isolate(record);
  make_home(record, files);
  close(files);
  int input[2];  // Stays open and silent, since a console program ends with its input.
  int output = open(SCRATCH "/output", O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR);
  require(record,
          output >= 0 && pipe2(input, O_CLOEXEC) == 0 && publish(shared, RECORD_PATH) &&
              publish(library, LIBRARY_PATH),
          "making the program's files");
  pid_t program = fork();
  require(record, program >= 0, "starting a process");
  if (program == 0) run(record, arguments + COMMAND_ARGUMENT, input[0], output);

  enum Ending ending = deliver(record, program);
  keep_last_output(record, output);
  if (record->ending == ENDING_NONE) record->ending = ending;
  // The end of the namespace would end it too, but its CPU time would then be counted nowhere.
  if (waitpid(program, NULL, WNOHANG) == 0 && kill(program, SIGKILL) == 0) {
    waitpid(program, NULL, 0);
  }
  return EXIT_SUCCESS;
}
