/* Answers requests on standard input and output. Each, and each reply, is a count and then that
 * many 64-bit words. The first request holds the settings, and its reply is empty. */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "tracer.h"

enum { DEPTH, STEPS, MEMORY_BYTES, FUNCTIONS, ACTIONS };
enum { TASK, SEED, FRESH, MOVE_COUNT, MOVES };
enum Task { TRACE, TRACE_IN_DETAIL, EXTEND, COMPLETE };
enum { STACK_BYTES = 1 << 28, STEPS_OF_A_RUNAWAY = 10000 };

static FILE *requests, *replies;
static struct Words settings;

/* A pass without labels finds how the message ends. Each later one follows eight leaves. */
static void trace(bool detailed, struct Words *reply) {
  int64_t stop = run_until_stop(moves_play);
  words_add_section(reply, &stop, 1);
  words_add_section(reply, stop_message, stop == STOP_NONE ? 0 : TEXT_WORDS);
  words_add_section(reply, play.statuses.at, play.statuses.size);
  play.count = play.statuses.size;
  if (stop >= STOP_CRASH) play.last_steps = STEPS_OF_A_RUNAWAY;
  int64_t leaves = play.leaves;
  flow_start_message(leaves, detailed);
  for (play.first_leaf = 0; play.first_leaf < leaves; play.first_leaf += LABELS) {
    flow_start_pass(play.first_leaf);
    run_until_stop(moves_play);
    flow_end_pass();
  }
  flow_write(reply);
}

static void answer(const int64_t *request, struct Words *reply) {
  play.moves = request + MOVES;
  play.count = request[MOVE_COUNT];
  play.steps = play.last_steps = settings.at[STEPS];
  play.first_leaf = -1;
  play.completes_last = request[TASK] == COMPLETE;
  play.fresh = request[FRESH];
  draw_state = request[SEED];
  if (request[TASK] == TRACE || request[TASK] == TRACE_IN_DETAIL) {
    trace(request[TASK] == TRACE_IN_DETAIL, reply);
    return;
  }
  int64_t stop = run_until_stop(moves_play);
  words_add_section(reply, &stop, 1);
  words_add_section(reply, play.drawn.at, play.drawn.size);
}

static void receive(struct Words *words) {
  size_t count;
  words->size = 0;
  if (fread(&count, sizeof count, 1, requests) != 1) _exit(EXIT_SUCCESS);
  if (fread(words_add(words, count), sizeof(int64_t), count, requests) != count)
    _exit(EXIT_SUCCESS);
}

static void send_reply(struct Words *reply) {
  fwrite(&reply->size, sizeof reply->size, 1, replies);
  if (reply->size) fwrite(reply->at, sizeof(int64_t), reply->size, replies);
  if (fflush(replies)) _exit(EXIT_SUCCESS);
  reply->size = 0;
}

static void *serve(void *) {
  struct Words request = {0}, reply = {0};
  receive(&settings);
  depth_of_bug = settings.at[DEPTH];
  action_of = settings.at + ACTIONS;
  if (!heap_open(settings.at[MEMORY_BYTES])) fail("cannot reserve the game's memory");
  flow_open(settings.at[FUNCTIONS]);
  stop_at_crashes();
  for (;;) {
    send_reply(&reply);
    receive(&request);
    answer(request.at, &reply);
  }
}

int main(void) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  /* What the game prints must not be taken for a reply. */
  requests = fdopen(dup(STDIN_FILENO), "rb");
  replies = fdopen(dup(STDOUT_FILENO), "wb");
  int nothing = open("/dev/null", O_RDWR);
  if (!requests || !replies || dup2(nothing, STDIN_FILENO) < 0 ||
      dup2(nothing, STDOUT_FILENO) < 0) {
    fail("cannot open the pipes");
  }
  /* So large a stack that recursion is ended by its count of calls, the same on every run. */
  pthread_attr_t attributes;
  pthread_t thread;
  if (pthread_attr_init(&attributes) || pthread_attr_setstacksize(&attributes, STACK_BYTES) ||
      pthread_create(&thread, &attributes, serve, NULL)) {
    fail("cannot start a thread");
  }
  pthread_join(thread, NULL);
}
