/* The OS layer, on POSIX and on Windows. What needs another process runs this program again. */
#include "src/os/os.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <cmocka.h>

#define PATIENCE (60 * DC_SECOND)
#define STILL_ALIVE 99

static const char *program;

#ifdef _WIN32

#include <winsock2.h>

#include <windows.h>

#define ENDED_BY_STOP_SIGNAL ((int)STATUS_CONTROL_C_EXIT)

static intptr_t start_child(const char *role, const char *name)
{
    char command[1024];
    dc_format(command, sizeof command, "\"%s\" %s %s", program, role, name);
    STARTUPINFOA startup = {.cb = sizeof startup};
    PROCESS_INFORMATION child = {0};
    /* A console of its own, since Ctrl+C goes to every process on one. */
    CreateProcessA(NULL, command, NULL, NULL, FALSE, CREATE_NO_WINDOW, NULL, NULL, &startup, &child);
    CloseHandle(child.hThread);
    return (intptr_t)child.hProcess;
}

static int wait_for_child(intptr_t child)
{
    DWORD status = STILL_ALIVE;
    WaitForSingleObject((HANDLE)child, INFINITE);
    GetExitCodeProcess((HANDLE)child, &status);
    CloseHandle((HANDLE)child);
    return (int)status;
}

static void kill_child(intptr_t child)
{
    TerminateProcess((HANDLE)child, 1);
}

static void send_stop_signal(void)
{
    SetConsoleCtrlHandler(NULL, FALSE);
    GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0);
}

static intptr_t open_socket(void)
{
    WSADATA library;
    WSAStartup(MAKEWORD(2, 2), &library);
    return (intptr_t)socket(AF_INET, SOCK_STREAM, 0);
}

static bool is_inherited(intptr_t handle)
{
    DWORD flags = 0;
    GetHandleInformation((HANDLE)handle, &flags);
    return (flags & HANDLE_FLAG_INHERIT) != 0;
}

#else

#include <fcntl.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define ENDED_BY_STOP_SIGNAL (128 + SIGTERM)

static intptr_t start_child(const char *role, const char *name)
{
    pid_t child = fork();
    if (child == 0) {
        execl(program, program, role, name, (char *)NULL);
        _exit(127);
    }
    return child;
}

static int wait_for_child(intptr_t child)
{
    int status = 0;
    waitpid((pid_t)child, &status, 0);
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

static void kill_child(intptr_t child)
{
    kill((pid_t)child, SIGKILL);
}

static void send_stop_signal(void)
{
    kill(getpid(), SIGTERM);
}

static intptr_t open_socket(void)
{
    return socket(AF_INET, SOCK_STREAM, 0);
}

static bool is_inherited(intptr_t handle)
{
    return (fcntl((int)handle, F_GETFD) & FD_CLOEXEC) == 0;
}

#endif

#define AWAIT(condition)                                                                                     \
    for (dc_time give_up = dc_monotonic() + PATIENCE; !(condition) && dc_monotonic() < give_up;) {           \
        dc_sleep(DC_MS);                                                                                     \
    }

/* What a child leaves in shared memory. */
typedef struct {
    long long pid;
    long long parent;
    long long stage;
} note;

static bool has_reached(const char *name, long long stage, note *copy)
{
    return dc_shared_read(name, dc_user(), copy, sizeof *copy) != DC_SHARED_ABSENT && copy->stage >= stage;
}

static void fail_at_exit(void)
{
    _Exit(STILL_ALIVE);
}

static int play_signalled(bool twice)
{
    static volatile int mark;
    dc_signals_catch(&mark, DC_SECOND_SIGNAL_ENDS);
    if (dc_stop_signalled()) {
        return 1;
    }
    send_stop_signal();
    AWAIT(mark != 0 && dc_stop_signalled())
    if (mark == 0 || !dc_stop_signalled()) {
        return 2;
    }
    if (twice) {
        dc_sleep(300 * DC_MS);
        send_stop_signal();
        AWAIT(false)
    }
    dc_signals_restore();
    return dc_stop_signalled() ? 3 : 0;
}

/* Says who it is, and stays until its parent has ended. */
static int play_orphan(const char *name)
{
    void *memory = NULL;
    dc_shared *shared = dc_shared_create(name, sizeof(note), &memory);
    volatile note *own = memory;
    own->pid = dc_pid();
    own->parent = dc_parent_pid();
    own->stage = 1;
    AWAIT(dc_parent_pid() != own->parent)
    own->stage = dc_parent_pid() != own->parent ? 2 : 1;
    dc_shared_close(shared);
    return 0;
}

static int play(const char *role, const char *name)
{
    note seen = {0};
    if (strcmp(role, "exit") == 0) {
        (void)atexit(fail_at_exit);
        dc_exit_now(42);
    } else if (strcmp(role, "orphan") == 0) {
        return play_orphan(name);
    } else if (strcmp(role, "parent") == 0) {
        start_child("orphan", name);
        AWAIT(has_reached(name, 1, &seen))
        return 0;
    }
    return play_signalled(strcmp(role, "twice") == 0);
}

static void test_clocks(void **state)
{
    (void)state;
    dc_time start = dc_monotonic();
    dc_sleep(-DC_SECOND);
    dc_sleep(30 * DC_MS);
    assert_true(start > 0);
    /* Windows may wake a tick early. */
    assert_in_range(dc_monotonic() - start, 14 * DC_MS, PATIENCE);
    assert_in_range(dc_wall_clock() / DC_SECOND, time(NULL) - 10, time(NULL) + 10);
}

static void test_hostname_is_orphaned_to_fit(void **state)
{
    (void)state;
    char whole[256];
    char cut[2];
    dc_hostname(whole, sizeof whole);
    dc_hostname(cut, sizeof cut);
    assert_int_equal(strlen(cut), 1);
    assert_int_equal(cut[0], whole[0]);
}

static void test_random_bytes_differ(void **state)
{
    (void)state;
    char first[16] = "";
    char second[16] = "";
    assert_true(dc_random(first, sizeof first) && dc_random(second, sizeof second));
    assert_memory_not_equal(first, second, sizeof first);
}

static void test_socket_is_kept_from_children(void **state)
{
    (void)state;
    intptr_t handle = open_socket();
    assert_true(is_inherited(handle));
    dc_close_on_exec(handle);
    assert_false(is_inherited(handle));
}

#define THREADS 4
#define ROUNDS 2000

static int library_starts;
static int counter;

static void start_library(void)
{
    dc_sleep(10 * DC_MS);
    library_starts++;
}

static void count(void *monitor)
{
    dc_start_library_once(start_library);
    for (int round = 0; round < ROUNDS; round++) {
        dc_monitor_lock(monitor);
        counter += library_starts;
        if (counter == THREADS * ROUNDS) {
            dc_monitor_notify(monitor);
        }
        dc_monitor_unlock(monitor);
    }
}

static void test_threads_share_a_monitor_and_one_start(void **state)
{
    (void)state;
    dc_monitor *monitor = dc_monitor_new();
    dc_thread *threads[THREADS];
    dc_time give_up = dc_monotonic() + PATIENCE;
    dc_monitor_lock(monitor);
    for (int i = 0; i < THREADS; i++) {
        threads[i] = dc_thread_start(count, monitor);
    }
    while (counter < THREADS * ROUNDS && dc_monotonic() < give_up) {
        dc_monitor_wait(monitor, PATIENCE);
    }
    dc_monitor_unlock(monitor);
    for (int i = 0; i < THREADS; i++) {
        dc_thread_join(threads[i]);
    }
    dc_monitor_free(monitor);
    assert_true(dc_monotonic() < give_up);
    assert_int_equal(counter, THREADS * ROUNDS);
}

static void test_wait_ends_without_a_notice(void **state)
{
    (void)state;
    dc_monitor *monitor = dc_monitor_new();
    dc_time until = dc_monotonic() + 60 * DC_MS;
    int wakes = 0;
    dc_monitor_lock(monitor);
    for (; dc_monotonic() < until; wakes++) {
        dc_monitor_wait(monitor, 30 * DC_MS);
    }
    dc_monitor_unlock(monitor);
    dc_monitor_free(monitor);
    assert_in_range(wakes, 1, 10);
}

static void test_shared_memory_outlives_its_holder(void **state)
{
    (void)state;
    char name[DC_ID_SIZE];
    note copy = {1, 1, 1};
    void *memory = NULL;
    void *second = NULL;
    dc_new_id(name);
    assert_int_equal(dc_shared_read(name, dc_user(), &copy, sizeof copy), DC_SHARED_ABSENT);

    dc_shared *shared = dc_shared_create(name, sizeof copy, &memory);
    assert_null(dc_shared_create(name, sizeof copy, &second));
    ((note *)memory)->stage = 7;
    assert_int_equal(dc_shared_read(name, dc_user(), &copy, sizeof copy), DC_SHARED_HELD);
    assert_true(copy.pid == 0 && copy.stage == 7);

    dc_shared_close(shared);
    assert_int_equal(dc_shared_read(name, dc_user(), &copy, sizeof copy), DC_SHARED_ORPHANED);
    dc_shared_remove(name);
    assert_int_equal(dc_shared_read(name, dc_user(), &copy, sizeof copy), DC_SHARED_ABSENT);
}

static void test_killed_process_leaves_its_memory(void **state)
{
    (void)state;
    char name[DC_ID_SIZE];
    note copy = {0};
    dc_new_id(name);
    intptr_t child = start_child("orphan", name);
    AWAIT(has_reached(name, 1, &copy))
    dc_shared_state alive = dc_shared_read(name, dc_user(), &copy, sizeof copy);
    kill_child(child);
    wait_for_child(child);
    copy = (note){0};
    dc_shared_state dead = dc_shared_read(name, dc_user(), &copy, sizeof copy);
    dc_shared_remove(name);

    assert_int_equal(alive, DC_SHARED_HELD);
    assert_int_equal(dead, DC_SHARED_ORPHANED);
    assert_int_equal(copy.parent, dc_pid());
    assert_int_not_equal(copy.pid, dc_pid());
}

static void test_child_sees_its_parent_end(void **state)
{
    (void)state;
    char name[DC_ID_SIZE];
    note copy = {0};
    dc_new_id(name);
    assert_int_equal(wait_for_child(start_child("parent", name)), 0);
    AWAIT(has_reached(name, 2, &copy))
    dc_shared_remove(name);
    assert_int_equal(copy.stage, 2);
}

static void test_exit_skips_clean_up(void **state)
{
    (void)state;
    assert_int_equal(wait_for_child(start_child("exit", "-")), 42);
}

static void test_first_stop_signal_asks_and_second_ends(void **state)
{
    (void)state;
    assert_int_equal(wait_for_child(start_child("once", "-")), 0);
    assert_int_equal(wait_for_child(start_child("twice", "-")), ENDED_BY_STOP_SIGNAL);
}

int main(int argc, char **argv)
{
    program = argv[0];
    if (argc == 3) {
        return play(argv[1], argv[2]);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_clocks),
        cmocka_unit_test(test_hostname_is_orphaned_to_fit),
        cmocka_unit_test(test_random_bytes_differ),
        cmocka_unit_test(test_socket_is_kept_from_children),
        cmocka_unit_test(test_threads_share_a_monitor_and_one_start),
        cmocka_unit_test(test_wait_ends_without_a_notice),
        cmocka_unit_test(test_shared_memory_outlives_its_holder),
        cmocka_unit_test(test_killed_process_leaves_its_memory),
        cmocka_unit_test(test_child_sees_its_parent_end),
        cmocka_unit_test(test_exit_skips_clean_up),
        cmocka_unit_test(test_first_stop_signal_asks_and_second_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
