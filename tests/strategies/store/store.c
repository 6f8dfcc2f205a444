// A UDP server that takes "SET key value", and aborts on a long value.
#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

enum { PORT = 7000, DATAGRAM_BYTES = 8192, LONGEST_VALUE = 30 };

static void set(char *key) {
  char *value = strchr(key, ' ');
  if (value && strlen(value) > LONGEST_VALUE) abort();
}

int main(void) {
  static char message[DATAGRAM_BYTES + 1];
  struct sockaddr_in address = {AF_INET, htons(PORT), {htonl(INADDR_LOOPBACK)}, {0}};
  int server = socket(AF_INET, SOCK_DGRAM, 0);
  if (bind(server, (struct sockaddr *)&address, sizeof address)) return 1;
  for (;;) {
    socklen_t size = sizeof address;
    ssize_t length =
        recvfrom(server, message, DATAGRAM_BYTES, 0, (struct sockaddr *)&address, &size);
    if (length <= 0) continue;
    message[length] = 0;
    if (strncmp(message, "SET ", strlen("SET "))) continue;
    set(message + strlen("SET "));
    sendto(server, "OK", strlen("OK"), 0, (struct sockaddr *)&address, size);
  }
}
