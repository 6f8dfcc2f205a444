// A UDP server with two threads, whose data flow is known by construction. A message is words with
// spaces between them. The first letter chooses what the worker does, without a library call.
#include <arpa/inet.h>
#include <fcntl.h>
#include <net/if.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define STEP __attribute__((noinline)) static

enum { PORT = 5060, ROOM = 16384, MOST_WORDS = 4, BLOCK = 1 << 20, MODE_OFFSET = 8 };

static int server;
static struct sockaddr_in peer;
static char job[ROOM];
static sem_t started, finished;
static volatile size_t sink;

static void reply(const char* text) {
  size_t size = 0;
  while (text[size]) size++;
  sendto(server, text, size, 0, (struct sockaddr*)&peer, sizeof peer);
}

STEP void measure(const char* text) { sink = strlen(text); }

// The array's size is not a constant, so this frame can only be unwound by its frame pointer.
STEP void measure_below(const char* text, size_t padding) {
  volatile char pad[padding];
  pad[0] = 0;
  measure(text);
  sink = pad[0];
}

// "SAY NAME NUMBER LIST". test_tracing.py lists the calls that this makes.
STEP void say(char** words) {
  sink = strcmp(words[0], "SAY");
  char *name = strdup(words[1]), greeting[64], scratch[64];
  snprintf(greeting, sizeof greeting, "%.1f %-8s|%5s", 0.5, name, words[2]);
  sink = strlen(greeting);
  sink = strtol(words[2], NULL, 10);
#pragma nounroll
  for (char* item = words[3] - 1; item; sink++) item = strchr(item + 1, ',');
#pragma nounroll
  for (volatile size_t padding = 16; padding < 64; padding += 16) measure_below(name, padding);
  measure_below(name, sink + 1);

  strcpy(scratch, name);
  scratch[0] = scratch[1] = '#';  // These keep their labels, which are now stale.
  sink = strlen(scratch);

  volatile char* by_hand = calloc(64, 1);  // No library call sees this copy.
  for (size_t at = 0; name[at]; at++) by_hand[at] = name[at];
  sink = strcasecmp((char*)by_hand, "bob");
  reply(greeting);
}

// "MOVE TEXT", where only the comparisons are of interest.
STEP void move(char* text) {
  size_t size = strlen(text);
  char* block = malloc(size + 3);
  strcpy(block, text);
  memmove(block + 2, block, size + 1);
  block = realloc(block, BLOCK);
  sink = strcmp(block, "moved");
  memset(block, text[0], 1);  // The same byte, but no longer the message's.
  sink = strncmp(block, "cleared", 2);
  block[3] = block[5] = '#';  // The byte between these is as if it matched by chance.
  sink = strncmp(block + 3, "odd", 3);
  block[3] = block[5] = '\0';  // Now it is a token of one byte.
  sink = memcmp(block + 3, "one", 3);

  char* freed = strdup(text);
  free(freed);
  volatile char* reused = malloc(size + 1);
  for (size_t at = 0; at <= size; at++) reused[at] = text[at];
  sink = strcasecmp((char*)reused, "reused");
  reply(reused == freed ? "reused" : "fresh");
}

STEP void* measure_all(void* text) {
  for (char* rest = text; *rest; rest++) measure(rest);
  return NULL;
}

// "THREADS TEXT": four threads measure each ending of the text at once, each in a copy of its own.
STEP void race(const char* text) {
  pthread_t threads[4];
#pragma nounroll
  for (int at = 0; at < 4; at++) pthread_create(&threads[at], NULL, measure_all, strdup(text));
  for (int at = 0; at < 4; at++) pthread_join(threads[at], NULL);
}

STEP void describe_surroundings(void) {
  for (struct if_nameindex* each = if_nameindex(); each->if_name; each++) reply(each->if_name);
}

STEP void read_home(const char* path) {
  char text[64] = {0};
  reply(read(open(path, O_RDONLY), text, sizeof text - 1) < 0 ? "absent" : text);
  reply(open("mark", O_CREAT | O_EXCL, S_IRUSR) < 0 ? "marked" : "clean");
  reply(getenv("SECRET") ? "inherited" : "own");
}

STEP void crash(void) { *(volatile int*)NULL = 0; }

STEP void leave_daemon(void) {
  if (fork()) return;
  setsid();
  if (fork()) _exit(0);
  for (;;) pause();
}

STEP void crash_if_traced(void) {
  int mode = 0;
  if (pread(open("/run/gamefuzz/record", O_RDONLY), &mode, sizeof mode, MODE_OFFSET) && mode) {
    crash();
  }
}

STEP void grow(void) {
  for (int count = 0; count < 64; count++) sink = (size_t)memset(malloc(BLOCK), 1, BLOCK);
}

STEP void handle(void) {
  char* words[MOST_WORDS] = {job};
  size_t count = 1;
  for (char* next = job; *next && count < MOST_WORDS; next++) {
    if (*next == ' ') *next = '\0', words[count++] = next + 1;
  }
  if (job[0] == 'S' && count == MOST_WORDS) say(words);
  if (job[0] == 'M') move(words[1]);
  if (job[0] == 'T') race(words[1]);
  if (job[0] == 'N') describe_surroundings();
  if (job[0] == 'H') read_home(words[1]);
  if (job[0] == 'C') crash();
  if (job[0] == 'A') abort();
  if (job[0] == 'K' && fork() == 0) crash();
  if (job[0] == 'K') wait(NULL);
  if (job[0] == 'O') crash_if_traced();
  if (job[0] == 'E') exit(3);
  if (job[0] == 'G') grow();
  if (job[0] == 'D' || job[0] == 'W') leave_daemon();
  if (job[0] == 'L' || job[0] == 'W') sem_wait(&started);
  while (job[0] == 'B') sink++;
}

static void* work(void* unused) {
  for (;;) {
    sem_wait(&started);
    handle();
    sem_post(&finished);
  }
  return unused;
}

// With the argument "detach" the server is a daemon, and with "fixed" it ignores every message.
int main(int count, char** arguments) {
  const char* option = count > 1 ? arguments[1] : "";
  if (option[0] == 'd' && daemon(1, 1)) return 1;
  struct sockaddr_in address = {AF_INET, htons(PORT), {htonl(INADDR_LOOPBACK)}, {0}};
  server = socket(AF_INET, SOCK_DGRAM, 0);
  if (bind(server, (struct sockaddr*)&address, sizeof address)) return 1;
  pthread_t worker;
  sem_init(&started, 0, 0);
  sem_init(&finished, 0, 0);
  pthread_create(&worker, NULL, work, NULL);
  for (;;) {
    char buffer[ROOM];
    socklen_t peer_size = sizeof peer;
    ssize_t size = recvfrom(server, buffer, ROOM - 1, 0, (struct sockaddr*)&peer, &peer_size);
    if (size <= 0 || option[0] == 'f') continue;
    memcpy(job, buffer, size);
    sem_post(&started);
    sem_wait(&finished);
  }
}
