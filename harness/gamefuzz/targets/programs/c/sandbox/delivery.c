// Sends the message to loopback, and decides when the program has dealt with it.
//
// No limit counts the time in which a thread waits for a core, so load cannot cause a hang.
#include <arpa/inet.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sandbox.h"

enum {
  NS_PER_MS = 1000000,
  SHORTEST_PAUSE_NS = NS_PER_MS / 4,
  LONGEST_PAUSE_NS = 4 * NS_PER_MS,
  BYTES_PER_MB = 1 << 20,
};

struct Watch {
  struct Record* record;
  pid_t program;
  int64_t limit_ns;
  int64_t cpu_ns;     // Used since the limit was set.
  int64_t asleep_ns;  // Likewise.
  struct Activity last;
};

static void set_limit(struct Watch* watch, uint32_t ms) {
  watch->limit_ns = (int64_t)ms * NS_PER_MS;
  watch->cpu_ns = watch->asleep_ns = 0;
}

// Standard input is a pipe from gamefuzz, which closes when gamefuzz cancels or dies.
static void pause_for(long ns) {
  struct pollfd parent = {.fd = STDIN_FILENO, .events = POLLIN};
  if (ppoll(&parent, 1, &(struct timespec){.tv_nsec = ns}, NULL) > 0) _exit(EXIT_FAILURE);
}

// A program that daemonises lives on in its orphans, which become this process's children.
static enum Ending reap(struct Watch* watch) {
  struct Record* record = watch->record;
  int status;
  pid_t ended;
  while ((ended = waitpid(-1, &status, WNOHANG)) > 0) {
    bool is_program = ended == watch->program || watch->program == 0;
    if (!is_program) continue;
    watch->program = 0;
    record->status = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    if (WIFSIGNALED(status)) return ENDING_SIGNAL;
  }
  if (record->fault) {
    record->status = record->fault;
    return ENDING_SIGNAL;
  }
  return ended < 0 ? ENDING_EXIT : ENDING_NONE;
}

// Waits until the port's queue is empty, and every thread has slept from one look to the next.
static enum Ending await_idle(struct Watch* watch) {
  const struct Record* record = watch->record;
  bool was_idle = false;
  for (long pause = SHORTEST_PAUSE_NS;;) {
    struct Activity now = read_activity();
    enum Ending ending = reap(watch);
    if (ending != ENDING_NONE) return ending;
    int64_t used = now.cpu_ns - watch->last.cpu_ns;
    watch->last = now;
    if (used > 0) watch->cpu_ns += used;  // The sum falls when a process ends.
    if (now.resident_bytes > (int64_t)record->memory_mb * BYTES_PER_MB) return ENDING_MEMORY;
    if (watch->cpu_ns > watch->limit_ns) return ENDING_BUSY;
    bool is_idle = now.is_asleep && read_queue(record->port) == QUEUE_EMPTY;
    if (is_idle && was_idle && used == 0) return ENDING_IDLE;
    if (!is_idle && watch->asleep_ns > watch->limit_ns) return ENDING_BLOCKED;
    if (!is_idle || was_idle) {
      pause_for(pause);
      if (now.is_asleep) watch->asleep_ns += pause;
      if (pause < LONGEST_PAUSE_NS) pause += pause / 2;
    }
    was_idle = is_idle;
  }
}

static struct sockaddr_in loopback(uint32_t port) {
  return (struct sockaddr_in){
      .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
}

static int bound_socket(struct Record* record, uint32_t port) {
  struct sockaddr_in address = loopback(port);
  int sender = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, 0);
  require(record, sender >= 0 && bind(sender, (struct sockaddr*)&address, sizeof address) == 0,
          "binding the sender's port");
  return sender;
}

static enum Ending exchange(struct Watch* watch, int sender, const uint8_t* bytes, size_t size) {
  struct sockaddr_in address = loopback(watch->record->port);
  require(watch->record,
          sendto(sender, bytes, size, 0, (struct sockaddr*)&address, sizeof address) >= 0,
          "sending to loopback");
  return await_idle(watch);
}

static void collect_replies(struct Record* record, int sender) {
  uint16_t size;
  while (record->replies_size + sizeof size < DATAGRAM_ROOM) {
    uint8_t* next = record->replies + record->replies_size;
    ssize_t got =
        recv(sender, next + sizeof size, DATAGRAM_ROOM - record->replies_size - sizeof size, 0);
    if (got < 0) return;
    size = got;
    memcpy(next, &size, sizeof size);
    record->replies_size += sizeof size + size;
  }
}

enum Ending deliver(struct Record* record, pid_t program) {
  struct Watch watch = {.record = record, .program = program};
  int sender = bound_socket(record, record->sender_port);
  set_limit(&watch, record->start_ms);
  enum Ending ending = await_idle(&watch);
  if (ending != ENDING_IDLE) return ending;

  // A probe has a port of its own, since a program may join datagrams that come from one port.
  int prober = bound_socket(record, 0);
  ending = exchange(&watch, prober, record->probe, record->probe_size);
  if (ending != ENDING_IDLE) return ending;

  set_limit(&watch, record->hang_ms);
  record->is_sent = true;
  ending = exchange(&watch, sender, record->message, record->message_size);
  // A deadlocked program sleeps as an idle one does, but it reads no second probe.
  if (ending == ENDING_IDLE) ending = exchange(&watch, prober, record->probe, record->probe_size);
  collect_replies(record, sender);
  return ending;
}
