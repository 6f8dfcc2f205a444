// Reads from the namespace's own /proc what the program is doing.
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "sandbox.h"

enum { LINE_ROOM = 1024 };
static const int64_t NS_PER_SECOND = 1000000000;

// The next entry that is a number, or 0.
static pid_t next_id(DIR* folder) {
  for (struct dirent* entry; folder && (entry = readdir(folder));) {
    if (atoi(entry->d_name) > 0) return atoi(entry->d_name);
  }
  return 0;
}

// The fields of a thread's stat file that follow its name, or "" if the thread is gone.
static const char* read_stat(pid_t process, pid_t thread, char line[LINE_ROOM]) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "/proc/%d/task/%d/stat", process, thread);
  int file = open(path, O_RDONLY);
  if (file < 0) return "";
  ssize_t size = read(file, line, LINE_ROOM - 1);
  close(file);
  line[size > 0 ? size : 0] = '\0';
  const char* name_end = strrchr(line, ')');
  return name_end ? name_end + strlen(") ") : "";
}

static void add_threads(pid_t process, struct Activity* activity) {
  char path[PATH_MAX], line[LINE_ROOM];
  snprintf(path, sizeof path, "/proc/%d/task", process);
  DIR* threads = opendir(path);
  long pages = 0;
  for (pid_t thread; (thread = next_id(threads));) {
    const char* fields = read_stat(process, thread, line);
    char state = 'R';  // A thread that has just ended may have woken another.
    sscanf(fields,
           "%c %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %ld",
           &state, &pages);
    if (state == 'R' || state == 'D') {
      activity->is_asleep = false;
      break;
    }
  }
  if (threads) closedir(threads);
  activity->resident_bytes += pages * sysconf(_SC_PAGESIZE);
}

static int64_t cpu_ns(pid_t process) {
  clockid_t clock;
  struct timespec time;
  if (clock_getcpuclockid(process, &clock) || clock_gettime(clock, &time)) return 0;
  return time.tv_sec * NS_PER_SECOND + time.tv_nsec;
}

struct Activity read_activity(void) {
  struct Activity activity = {.is_asleep = true};
  DIR* processes = opendir("/proc");
  for (pid_t process; (process = next_id(processes));) {
    if (process == getpid()) continue;
    add_threads(process, &activity);
    activity.cpu_ns += cpu_ns(process);
  }
  if (processes) closedir(processes);
  return activity;
}

static enum Queue queue_in(const char* table, uint32_t port) {
  FILE* sockets = fopen(table, "r");
  if (!sockets) return QUEUE_UNBOUND;  // A kernel may have no IPv6.
  enum Queue queue = QUEUE_UNBOUND;
  char line[LINE_ROOM];
  while (queue != QUEUE_UNREAD && fgets(line, sizeof line, sockets)) {
    unsigned bound, unread;
    if (sscanf(line, "%*s %*[^:]:%x %*s %*s %*x:%x", &bound, &unread) == 2 && bound == port) {
      queue = unread ? QUEUE_UNREAD : QUEUE_EMPTY;
    }
  }
  fclose(sockets);
  return queue;
}

enum Queue read_queue(uint32_t port) {
  enum Queue queue = queue_in("/proc/net/udp", port);
  return queue == QUEUE_UNBOUND ? queue_in("/proc/net/udp6", port) : queue;
}
