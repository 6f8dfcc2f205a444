// Hooks the functions that read a socket. Taint starts where one of them returns the message.
#include <errno.h>
#include <netinet/in.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/uio.h>

#include "library.h"

static bool is_the_port(int socket) {
  struct sockaddr_in6 address = {0};  // An IPv4 address has its port at the same offset.
  socklen_t size = sizeof address;
  int error = errno;
  bool is_bound = getsockname(socket, (struct sockaddr*)&address, &size) == 0;
  errno = error;
  return is_bound && (address.sin6_family == AF_INET || address.sin6_family == AF_INET6) &&
         ntohs(address.sin6_port) == record->port;
}

static size_t smaller(size_t one, size_t other) { return one < other ? one : other; }

// A probe, or a reply that the program sent to itself, is not the message. Buffers that are too
// small hold only its start.
static bool hold_message(const struct iovec* parts, size_t count, size_t size) {
  size_t done = 0, room = 0;
  for (size_t at = 0; at < count; at++) {
    size_t step = smaller(parts[at].iov_len, size - done);
    if (done + step > record->message_size) return false;
    if (memcmp(parts[at].iov_base, record->message + done, step) != 0) return false;
    done += step;
    room += parts[at].iov_len;
  }
  return done == smaller(room, record->message_size);
}

static ssize_t scattered(int socket, const struct iovec* parts, size_t count, ssize_t size) {
  if (size <= 0 || !record || !record->is_sent || record->mode == MODE_UNTRACED || is_in_tracer) {
    return size;
  }
  is_in_tracer = true;
  bool is_message = hold_message(parts, count, size) && is_the_port(socket);
  for (size_t at = 0, done = 0; at < count; at++) {
    size_t step = smaller(parts[at].iov_len, size - done);
    if (is_message) {
      taint_received(BYTES(parts[at].iov_base, step), done);
    } else {
      shadow_clear(parts[at].iov_base, step);
    }
    done += step;
  }
  is_in_tracer = false;
  return size;
}

static ssize_t received(int socket, void* buffer, size_t room, ssize_t size) {
  return scattered(socket, &(struct iovec){buffer, room}, 1, size);
}

HOOK(ssize_t, read, int socket, void* buffer, size_t room) {
  return received(socket, buffer, room, REAL(read)(socket, buffer, room));
}

HOOK(ssize_t, __read_chk, int socket, void* buffer, size_t room, size_t bound) {
  return received(socket, buffer, room, REAL(__read_chk)(socket, buffer, room, bound));
}

HOOK(ssize_t, recv, int socket, void* buffer, size_t room, int flags) {
  return received(socket, buffer, room, REAL(recv)(socket, buffer, room, flags));
}

HOOK(ssize_t, __recv_chk, int socket, void* buffer, size_t room, size_t bound, int flags) {
  return received(socket, buffer, room, REAL(__recv_chk)(socket, buffer, room, bound, flags));
}

HOOK(ssize_t, recvfrom, int socket, void* buffer, size_t room, int flags, void* from, void* size) {
  return received(socket, buffer, room, REAL(recvfrom)(socket, buffer, room, flags, from, size));
}

HOOK(ssize_t, __recvfrom_chk, int socket, void* buffer, size_t room, size_t bound, int flags,
     void* from, void* size) {
  return received(socket, buffer, room,
                  REAL(__recvfrom_chk)(socket, buffer, room, bound, flags, from, size));
}

HOOK(ssize_t, readv, int socket, const struct iovec* parts, int count) {
  return scattered(socket, parts, count, REAL(readv)(socket, parts, count));
}

HOOK(ssize_t, recvmsg, int socket, struct msghdr* header, int flags) {
  ssize_t size = REAL(recvmsg)(socket, header, flags);
  return size > 0 ? scattered(socket, header->msg_iov, header->msg_iovlen, size) : size;
}

HOOK(int, recvmmsg, int socket, struct mmsghdr* headers, unsigned room, int flags, void* timeout) {
  int count = REAL(recvmmsg)(socket, headers, room, flags, timeout);
  for (int at = 0; at < count; at++) {
    const struct msghdr* header = &headers[at].msg_hdr;
    scattered(socket, header->msg_iov, header->msg_iovlen, headers[at].msg_len);
  }
  return count;
}
