#include "src/os/programs.h"

#ifdef __linux__

#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

/* A program may start another between the look and the kill, and one in a system call may take its time. */
#define KILL_TIME DC_SECOND

/* In /proc/PID/stat, counted from the one after the name. */
enum { FIELD_STATE, FIELD_PARENT, FIELD_GROUP, FIELD_START = 19 };

typedef struct {
    long long pid;
    long long parent;
    bool ours;
} program;

typedef struct {
    long long since; /* in clock ticks */
    program *found;
    size_t count;
} search;

static long long own_group;

static void each_number_in(const char *path, void (*visit)(long long number, void *context), void *context)
{
    DIR *folder = opendir(path);
    if (folder == NULL) {
        return;
    }
    for (const struct dirent *entry = NULL; (entry = readdir(folder)) != NULL;) {
        if (entry->d_name[0] >= '0' && entry->d_name[0] <= '9') {
            visit(strtoll(entry->d_name, NULL, 10), context);
        }
    }
    closedir(folder);
}

void dc_programs_gather(void)
{
    setpgid(0, 0);
    own_group = dc_pid();
    /* Or the terminal would stop this group, which is not in its foreground. */
    (void)signal(SIGTTIN, SIG_IGN);
    (void)signal(SIGTTOU, SIG_IGN);
}

static void note_if_young(long long pid, void *context)
{
    search *self = context;
    char line[1024];
    dc_format(line, sizeof line, "/proc/%lld/stat", pid);
    FILE *file = fopen(line, "re");
    if (file == NULL) {
        return;
    }
    line[fread(line, 1, sizeof line - 1, file)] = '\0';
    (void)fclose(file);
    char *at = strrchr(line, ')');
    if (at == NULL || strlen(at) < 4 || at[2] == 'Z' || pid == dc_pid()) {
        return;
    }
    long long fields[FIELD_START + 1] = {0};
    at += 3;
    for (int i = FIELD_STATE + 1; i <= FIELD_START; i++) {
        fields[i] = strtoll(at, &at, 10);
    }
    if (fields[FIELD_START] >= self->since) {
        bool in_group = own_group == dc_pid() && fields[FIELD_GROUP] == own_group;
        self->found = dc_resize(self->found, self->count + 1, sizeof *self->found);
        self->found[self->count++] =
            (program){pid, fields[FIELD_PARENT], in_group || fields[FIELD_PARENT] == dc_pid()};
    }
}

/* Whether it has marked any more. */
static bool mark_children(search *self)
{
    bool marked = false;
    for (size_t child = 0; child < self->count; child++) {
        for (size_t parent = 0; parent < self->count && !self->found[child].ours; parent++) {
            if (self->found[parent].ours && self->found[parent].pid == self->found[child].parent) {
                self->found[child].ours = marked = true;
            }
        }
    }
    return marked;
}

/* Whether it has reached any. */
static bool signal_programs(dc_time since, int number)
{
    search self = {.since = since / (DC_SECOND / sysconf(_SC_CLK_TCK))};
    each_number_in("/proc", note_if_young, &self);
    while (mark_children(&self)) {
    }
    bool reached = false;
    for (size_t i = 0; i < self.count; i++) {
        reached |= self.found[i].ours && kill((pid_t)self.found[i].pid, number) == 0;
    }
    free(self.found);
    return reached;
}

bool dc_programs_end(dc_time since, dc_time *kill_at)
{
    dc_time now = dc_monotonic();
    /* Those that outlive their parents become this process's children meanwhile, and so stay in sight. */
    prctl(PR_SET_CHILD_SUBREAPER, 1UL);
    bool any_left = signal_programs(since, *kill_at == 0 ? SIGTERM : now < *kill_at ? 0 : SIGKILL);
    *kill_at = *kill_at == 0 && any_left ? now + DC_PROGRAM_GRACE : *kill_at;
    any_left = any_left && now < *kill_at + KILL_TIME;
    prctl(PR_SET_CHILD_SUBREAPER, (unsigned long)any_left);
    return any_left;
}

static void do_nothing(int number)
{
    (void)number;
}

void dc_programs_heed_broken_pipes(void)
{
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = do_nothing, .sa_flags = SA_RESTART}, NULL);
}

void dc_each_descriptor(void (*visit)(long long descriptor, void *context), void *context)
{
    each_number_in("/proc/self/fd", visit, context);
}

static bool is_own_socket(long long descriptor)
{
    struct stat file;
    return descriptor > STDERR_FILENO && fstat((int)descriptor, &file) == 0 && S_ISSOCK(file.st_mode);
}

static void hide_socket(long long descriptor, void *context)
{
    (void)context;
    if (is_own_socket(descriptor)) {
        dc_close_on_exec((intptr_t)descriptor);
    }
}

static void close_socket(long long descriptor, void *context)
{
    const int *kept = context;
    if (is_own_socket(descriptor) && descriptor != kept[0] && descriptor != kept[1]) {
        close((int)descriptor);
    }
}

void dc_sockets_keep_from_programs(void)
{
    dc_each_descriptor(hide_socket, NULL);
}

void dc_sockets_close(int kept[2])
{
    dc_each_descriptor(close_socket, kept);
}

static void count_one(long long thread, void *count)
{
    (void)thread;
    ++*(size_t *)count;
}

size_t dc_thread_count(void)
{
    size_t count = 0;
    each_number_in("/proc/self/task", count_one, &count);
    return count;
}

#else

void dc_programs_gather(void)
{
}

bool dc_programs_end(dc_time since, dc_time *kill_at)
{
    *kill_at = since;
    return false;
}

void dc_programs_heed_broken_pipes(void)
{
}

void dc_sockets_keep_from_programs(void)
{
}

size_t dc_thread_count(void)
{
    return 0;
}

#endif
