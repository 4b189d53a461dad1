#include "src/process/file_locks.h"

#ifdef __linux__

#include "src/os/programs.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    int descriptor;
    struct flock range;
} file_lock;

typedef struct {
    file_lock *locks;
    size_t count;
    bool has_exclusive;
} holdings;

/* Such as "lock: 1: POSIX ADVISORY READ 4711 08:01:1234 128 128". The last byte may be "EOF". */
static void note_locks(long long descriptor, void *context)
{
    holdings *self = context;
    char line[256];
    dc_format(line, sizeof line, "/proc/self/fdinfo/%lld", descriptor);
    FILE *file = fopen(line, "re");
    if (file == NULL) {
        return;
    }
    while (fgets(line, sizeof line, file) != NULL) {
        char *at = strstr(line, " POSIX ") != NULL ? strchr(strrchr(line, ':'), ' ') : NULL;
        if (at != NULL) {
            long long first = strtoll(at, &at, 10);
            long long length = strstr(at, "EOF") != NULL ? 0 : strtoll(at, NULL, 10) - first + 1;
            self->has_exclusive |= strstr(line, " WRITE ") != NULL;
            self->locks = dc_resize(self->locks, self->count + 1, sizeof *self->locks);
            self->locks[self->count++] = (file_lock){(int)descriptor, {.l_start = first, .l_len = length}};
        }
    }
    (void)fclose(file);
}

static void set_all(const holdings *self, short type)
{
    for (size_t i = 0; i < self->count; i++) {
        self->locks[i].range.l_type = type;
        fcntl(self->locks[i].descriptor, F_SETLK, &self->locks[i].range);
    }
}

/* The child closes its end of the pipe once it has the locks, so they are never free. */
static pid_t fork_and_move(const holdings *self)
{
    int ends[2];
    if (self->has_exclusive || pipe(ends) != 0) {
        return -1;
    }
    pid_t child = fork();
    if (child == 0) {
        set_all(self, F_RDLCK);
    }
    close(ends[1]);
    if (child > 0) {
        while (read(ends[0], &(char){0}, 1) < 0 && errno == EINTR) {
        }
        set_all(self, F_UNLCK);
    }
    close(ends[0]);
    return child;
}

long long dc_fork_with_file_locks(void)
{
    holdings held = {0};
    dc_each_descriptor(note_locks, &held);
    pid_t child = fork_and_move(&held);
    free(held.locks);
    return child;
}

#endif
