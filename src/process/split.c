#include "src/process/split.h"

#include "src/os/programs.h"
#include "src/process/file_locks.h"
#include "src/process/launch.h"

#ifdef __linux__

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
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
    siginfo_t ending;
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

/* Leaves the child unreaped, so that no other process can get its group's number. */
static void await_child(parent *self)
{
    dc_deadline deadline = {0};
    while (waitid(P_PID, (id_t)self->child, &self->ending, WEXITED | WNOHANG | WNOWAIT) == 0 &&
           self->ending.si_pid == 0) {
        if (!self->overdue && dc_deadline_has_passed(&deadline, self->sheet, self->db)) {
            self->overdue = true;
            kill(self->child, SIGKILL);
        }
        pass_on(self, sigtimedwait(&self->heard, NULL, &(struct timespec){.tv_nsec = LOOK_INTERVAL * 1000}));
    }
}

static int exit_status(const parent *self)
{
    int status = self->ending.si_status;
    return self->overdue ? DC_EXIT_OVER_LIMIT : self->ending.si_code == CLD_EXITED ? status : 128 + status;
}

static _Noreturn void supervise(parent *self, char *const *command, int descriptor)
{
    dc_sockets_close();
    setpgid(self->child, self->child);
    await_child(self);
    bool signalled = self->ending.si_code != CLD_EXITED;
    if (signalled) {
        kill(-self->child, SIGKILL);
    }
    waitpid(self->child, NULL, 0);

    dc_sheet *sheet = self->sheet;
    if (self->overdue && sheet->left_at != 0) {
        (void)fputs("drucron: The process did not exit after its run, and was ended\n", stderr);
    }
    if (sheet->ledger.work_is_left && !self->stopping) {
        dc_ledger_close(&sheet->ledger);
        sheet->task = DC_TASK_TAKE_OVER;
        sheet->first_exit_status = exit_status(self);
        dc_launch_in_place(command, descriptor);
        (void)fprintf(stderr, "drucron: The rest of the run is left to the next: %s\n", strerror(errno));
        _exit(DC_MAX(sheet->first_exit_status, 1));
    }
    /* Shells and service managers tell a stop from a failure by this. */
    int number = self->ending.si_status;
    if (signalled && self->stopping && (number == SIGTERM || number == SIGINT || number == SIGHUP)) {
        (void)signal(number, SIG_DFL);
        (void)raise(number);
        sigprocmask(SIG_UNBLOCK, &self->heard, NULL);
    }
    _exit(exit_status(self));
}

dc_sheet *dc_split(char *const *command, const char *orders, size_t size, const dc_db *db)
{
    int descriptor = -1;
    /* Other extensions' threads, such as gRPC's, would be missing in the child. */
    parent self = {.sheet = dc_thread_count() == 1 ? dc_sheet_create(&descriptor) : NULL, .db = db};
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

#else

dc_sheet *dc_split(char *const *command, const char *orders, size_t size, const dc_db *db)
{
    (void)command;
    (void)orders;
    (void)size;
    (void)db;
    return NULL;
}

#endif
