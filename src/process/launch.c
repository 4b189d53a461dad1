#include "src/process/launch.h"

#include "src/os/os.h"

#ifdef __linux__

#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/time.h>
#include <unistd.h>

static char **given_environment;

void dc_launch_keep_environment(void)
{
    /* PHP loads extensions with RTLD_DEEPBIND. The name "environ" then means the C library's own variable,
     * which stays empty where the program has a copy. */
    char **entry = *(char ***)dlsym(dlopen(NULL, RTLD_LAZY), "environ");
    for (; entry != NULL && *entry != NULL; entry++) {
        given_environment = dc_add_text(given_environment, *entry);
    }
}

void dc_launch_free_environment(void)
{
    dc_free_texts(given_environment);
    given_environment = NULL;
}

static char *const *environment(void)
{
    static char *const none[] = {NULL};
    return given_environment != NULL ? given_environment : none;
}

/* Or every job would hold this process's files and database connections open. */
static void close_all_on_exec(void)
{
    for (int descriptor = (int)DC_MIN(sysconf(_SC_OPEN_MAX), 4096); descriptor > STDERR_FILENO;
         descriptor--) {
        dc_close_on_exec(descriptor);
    }
}

long long dc_launch_beside(char *const *command, int descriptor)
{
    close_all_on_exec();
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, descriptor, DC_LAUNCH_DESCRIPTOR);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    /* Whatever a job prints must not get into the supervisor's report. */
    posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
    pid_t pid = 0;
    int failure = posix_spawn(&pid, command[0], &files, NULL, command, environment());
    posix_spawn_file_actions_destroy(&files);
    return failure != 0 ? -failure : pid;
}

void dc_launch_in_place(char *const *command, int descriptor)
{
    /* The program would inherit the blocked signals, and PHP's timer for max_execution_time. */
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setitimer(ITIMER_PROF, &(struct itimerval){{0, 0}, {0, 0}}, NULL);
    /* What the command was given stays open, as it may be a wrapper's lock. */
    if (fcntl(DC_LAUNCH_DESCRIPTOR, F_GETFD) == 0) {
        fcntl(DC_LAUNCH_DESCRIPTOR, F_DUPFD, DC_LAUNCH_DESCRIPTOR + 1);
    }
    dup2(descriptor, DC_LAUNCH_DESCRIPTOR);
    fcntl(DC_LAUNCH_DESCRIPTOR, F_SETFD, 0);
    execve(command[0], command, environment());
}

#else

void dc_launch_keep_environment(void)
{
}

void dc_launch_free_environment(void)
{
}

#endif
