#include "src/process/split.h"

#include "src/process/file_locks.h"
#include "src/process/fork_server.h"
#include "src/process/launch.h"

#ifdef __linux__

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

#define LOOK_INTERVAL (100 * DC_MS)
/* Tells the child that its parent is gone. Nothing else in a PHP process uses it. */
#define ORPHAN_SIGNAL SIGPWR

static const int heard_signals[] = {SIGCHLD,  SIGTERM, SIGINT,  SIGHUP, SIGQUIT,
                                    SIGWINCH, SIGUSR1, SIGUSR2, SIGTSTP};

typedef struct {
    pid_t child;
    dc_sheet *sheet;
    const dc_db *db;
    sigset_t heard;
    bool stopping; /* a signal has asked for that */
    bool overdue;  /* the child was ended for that */
    dc_ending ending;
} parent;

/* To whoever kills the command, that is the run. */
static void end_with_programs(int number)
{
    (void)number;
    kill(0, SIGKILL);
}

static void become_child(pid_t parent_pid)
{
    dc_programs_gather();
    sigaction(ORPHAN_SIGNAL, &(struct sigaction){.sa_handler = end_with_programs}, NULL);
    prctl(PR_SET_PDEATHSIG, ORPHAN_SIGNAL);
    if (getppid() != parent_pid) {
        end_with_programs(ORPHAN_SIGNAL);
    }
}

static void pass_on(parent *self, int number)
{
    if (number == SIGTSTP) {
        kill(-self->child, SIGSTOP);
        (void)raise(SIGSTOP);
        kill(-self->child, SIGCONT);
    } else if (number > 0 && number != SIGCHLD) {
        self->stopping |= dc_is_stop_signal(number);
        kill(self->child, number);
    }
}

static void await_child(parent *self)
{
    dc_deadline deadline = {0};
    while (dc_reap(self->child, &self->ending) == 0) {
        if (!self->overdue && dc_deadline_has_passed(&deadline, self->sheet, self->db)) {
            self->overdue = true;
            kill(self->child, SIGKILL);
        }
        pass_on(self, sigtimedwait(&self->heard, NULL, &(struct timespec){.tv_nsec = LOOK_INTERVAL * 1000}));
    }
}

static int exit_status(const parent *self)
{
    int number = self->ending.signal;
    return self->overdue ? DC_EXIT_OVER_LIMIT : number == 0 ? self->ending.exit_status : 128 + number;
}

static _Noreturn void supervise(parent *self, char *const *command, int descriptor)
{
    dc_sockets_close((int[]){-1, -1});
    setpgid(self->child, self->child);
    await_child(self);

    dc_sheet *sheet = self->sheet;
    if (self->overdue && sheet->left_at != 0) {
        (void)fputs("drucron: The process did not exit after its run, and was ended\n", stderr);
    }
    if (sheet->ledger.work_is_left && !self->stopping) {
        dc_ledger_close(&sheet->ledger, &sheet->progress.result, "");
        sheet->task = DC_TASK_TAKE_OVER;
        sheet->first_exit_status = exit_status(self);
        dc_launch_in_place(command, descriptor);
        (void)fprintf(stderr, "drucron: The rest of the run is left to the next: %s\n", strerror(errno));
        _exit(DC_MAX(sheet->first_exit_status, 1));
    }
    /* Shells and service managers tell a stop from a failure by this. */
    int number = self->ending.signal;
    if (self->stopping && (number == SIGTERM || number == SIGINT || number == SIGHUP)) {
        (void)signal(number, SIG_DFL);
        (void)raise(number);
        sigprocmask(SIG_UNBLOCK, &self->heard, NULL);
    }
    _exit(exit_status(self));
}

dc_sheet *dc_split(char *const *command, const char *orders, size_t size, const dc_db *db)
{
    int descriptor = -1;
    parent self = {.sheet = dc_split_is_safe() ? dc_sheet_create(&descriptor) : NULL, .db = db};
    if (self.sheet == NULL) {
        return NULL;
    }
    self.sheet->task = DC_TASK_FIRST;
    self.sheet->end_by = DC_FOREVER;
    sigemptyset(&self.heard);
    for (size_t i = 0; i < sizeof heard_signals / sizeof *heard_signals; i++) {
        sigaddset(&self.heard, heard_signals[i]);
    }
    sigset_t usual_mask;
    struct sigaction usual_action;
    sigprocmask(SIG_BLOCK, &self.heard, &usual_mask);
    /* Were it ignored, there would be no status to wait for. */
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &usual_action);
    (void)fflush(NULL);

    pid_t parent_pid = getpid();
    self.child = dc_sheet_set_text(self.sheet, orders, size) ? (pid_t)dc_fork_with_file_locks() : -1;
    if (self.child > 0) {
        supervise(&self, command, descriptor);
    }
    if (self.child == 0) {
        become_child(parent_pid);
    } else {
        dc_sheet_close(self.sheet, descriptor);
    }
    sigaction(SIGCHLD, &usual_action, NULL);
    sigprocmask(SIG_SETMASK, &usual_mask, NULL);
    return self.child == 0 ? self.sheet : NULL;
}

static void end_wait(int number)
{
    (void)number;
}

long long dc_split_off(const dc_output_relay *relay)
{
    struct sigaction usual_action;
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = end_wait, .sa_flags = SA_RESTART}, &usual_action);
    (void)fflush(NULL);
    long long child = dc_fork_with_file_locks();
    if (child > 0) {
        dc_sockets_close((int[]){dc_output_relay_reader(relay, 0), dc_output_relay_reader(relay, 1)});
        return child;
    }
    sigaction(SIGCHLD, &usual_action, NULL);
    if (child == 0) {
        dc_programs_gather();
        int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
        dup2(nothing, STDIN_FILENO);
        close(nothing);
        dup2(STDERR_FILENO, STDOUT_FILENO);
    }
    return child;
}

void dc_split_kill(long long child)
{
    kill((pid_t)child, SIGKILL);
}

#else

long long dc_split_off(const dc_output_relay *relay)
{
    return dc_output_relay_reader(relay, 0);
}

void dc_split_kill(long long child)
{
    (void)child;
}

dc_sheet *dc_split(char *const *command, const char *orders, size_t size, const dc_db *db)
{
    (void)command;
    (void)orders;
    (void)size;
    (void)db;
    return NULL;
}

#endif
