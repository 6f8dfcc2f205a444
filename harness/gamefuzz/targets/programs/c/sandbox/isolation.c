// Makes the namespaces that a program runs in, and its scratch home.
#include <errno.h>
#include <fcntl.h>
#include <net/if.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sandbox.h"

static const char HOST_NAME[] = "localhost";
static const char SCRATCH_OPTIONS[] = "size=256m";

void require(struct Record* record, bool succeeded, const char* step) {
  if (succeeded) return;
  record->status = errno;
  record->ending = ENDING_REFUSED;
  snprintf(record->note, sizeof record->note, "%s", step);
  _exit(EXIT_FAILURE);
}

static bool write_file(const char* path, const char* bytes, size_t size) {
  int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  return file >= 0 && write(file, bytes, size) == (ssize_t)size && close(file) == 0;
}

static bool map_to_root(const char* path, unsigned id) {
  char line[32];
  return write_file(path, line, snprintf(line, sizeof line, "0 %u 1", id));
}

// Root gets a user namespace too, since without one the program could join the machine's network.
static void enter_user_namespace(struct Record* record) {
  unsigned user = geteuid(), group = getegid();
  require(record, unshare(CLONE_NEWUSER) == 0, "making a user namespace");
  require(record,
          write_file("/proc/self/setgroups", "deny", strlen("deny")) &&
              map_to_root("/proc/self/uid_map", user) && map_to_root("/proc/self/gid_map", group),
          "mapping the user into its namespace");
}

static void raise_loopback(struct Record* record) {
  struct ifreq request = {.ifr_name = "lo", .ifr_flags = IFF_UP};
  int control = socket(AF_INET, SOCK_DGRAM, 0);
  require(record, control >= 0 && ioctl(control, SIOCSIFFLAGS, &request) == 0,
          "bringing loopback up");
  close(control);
}

static bool cover(const char* folder) {
  return mount("tmpfs", folder, "tmpfs", MS_NOSUID | MS_NODEV, SCRATCH_OPTIONS) == 0;
}

static void mount_scratch(struct Record* record) {
  require(record, mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0, "making mounts private");
  require(record, mount("proc", "/proc", "proc", MS_NOSUID | MS_NODEV | MS_NOEXEC, NULL) == 0,
          "mounting /proc");
  // The sockets of the machine's services are in /run, and its resolver would reach the network.
  require(record, cover("/run") && mkdir(SCRATCH, S_IRWXU) == 0, "mounting a scratch /run");
  require(record, cover("/dev/shm") || errno == ENOENT, "mounting a scratch /dev/shm");
  require(record, cover("/dev/snd") || errno == ENOENT, "hiding the sound cards");
}

void isolate(struct Record* record) {
  enter_user_namespace(record);
  require(record, unshare(CLONE_NEWNET) == 0, "making a network namespace");
  require(record, unshare(CLONE_NEWPID) == 0, "making a PID namespace");
  require(record, unshare(CLONE_NEWNS | CLONE_NEWIPC | CLONE_NEWUTS) == 0,
          "making mount, IPC and UTS namespaces");
  pid_t first = fork();
  require(record, first >= 0, "starting a process");
  if (first > 0) {
    // The kernel ends every process of a PID namespace before it reports the end of the first.
    int status;
    _exit(waitpid(first, &status, 0) == first && status == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
  }
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  raise_loopback(record);
  require(record, sethostname(HOST_NAME, strlen(HOST_NAME)) == 0, "naming the host");
  mount_scratch(record);
}

static bool make_folders(char* path) {
  for (char* slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    bool exists = mkdir(path, S_IRWXU) == 0 || errno == EEXIST;
    *slash = '/';
    if (!exists) return false;
  }
  return true;
}

void make_home(struct Record* record, int files) {
  const char* step = "filling the scratch home";
  struct stat status;
  require(record, mkdir(HOME, S_IRWXU) == 0 && chdir(HOME) == 0 && fstat(files, &status) == 0,
          step);
  if (status.st_size == 0) return;
  char* next = mmap(NULL, status.st_size, PROT_READ | PROT_WRITE, MAP_PRIVATE, files, 0);
  require(record, next != MAP_FAILED, step);
  for (const char* end = next + status.st_size; next < end;) {
    char *path = next, *digits = strchr(path, '\0') + 1, *bytes = strchr(digits, '\0') + 1;
    size_t size = strtoul(digits, NULL, 10);
    bool is_folder = path[strlen(path) - 1] == '/';
    require(record, make_folders(path) && (is_folder || write_file(path, bytes, size)), step);
    next = bytes + size;
  }
}
