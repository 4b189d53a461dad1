#include "src/os/os.h"

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <bcrypt.h>
#include <process.h>
#include <stdlib.h>
#include <tlhelp32.h>
#include <winsock2.h>

static DWORD to_milliseconds(dc_time span)
{
    return (DWORD)DC_MIN((DC_MAX(span, 0) + DC_MS - 1) / DC_MS, (dc_time)INFINITE - 1);
}

dc_time dc_monotonic(void)
{
    LARGE_INTEGER ticks;
    LARGE_INTEGER rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    dc_time seconds = ticks.QuadPart / rate.QuadPart;
    return seconds * DC_SECOND + ticks.QuadPart % rate.QuadPart * DC_SECOND / rate.QuadPart + 1;
}

dc_time dc_wall_clock(void)
{
    const dc_time unix_epoch = 11644473600LL * DC_SECOND;
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    return (dc_time)((((ULONGLONG)now.dwHighDateTime << 32) | now.dwLowDateTime) / 10) - unix_epoch;
}

void dc_sleep(dc_time span)
{
    Sleep(to_milliseconds(span));
}

long long dc_pid(void)
{
    return GetCurrentProcessId();
}

unsigned dc_user(void)
{
    return 0;
}

void dc_hostname(char *buffer, size_t size)
{
    char name[256] = "";
    DWORD length = sizeof name;
    GetComputerNameExA(ComputerNameDnsHostname, name, &length);
    dc_format(buffer, size, "%s", name);
}

bool dc_random(void *bytes, size_t size)
{
    return BCryptGenRandom(NULL, bytes, (ULONG)size, BCRYPT_USE_SYSTEM_PREFERRED_RNG) == 0;
}

long long dc_parent_pid(void)
{
    DWORD parent = 0;
    PROCESSENTRY32 entry = {.dwSize = sizeof entry};
    HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
    for (BOOL more = Process32First(snapshot, &entry); more; more = Process32Next(snapshot, &entry)) {
        if (entry.th32ProcessID == GetCurrentProcessId()) {
            parent = entry.th32ParentProcessID;
        }
    }
    CloseHandle(snapshot);

    /* Windows goes on naming a parent that has ended. */
    HANDLE process = OpenProcess(SYNCHRONIZE, FALSE, parent);
    if (process == NULL) {
        return 0;
    }
    bool running = WaitForSingleObject(process, 0) == WAIT_TIMEOUT;
    CloseHandle(process);
    return running ? parent : 0;
}

void dc_exit_now(int code)
{
    TerminateProcess(GetCurrentProcess(), (UINT)code);
}

bool dc_peek(void *to, const void *from, size_t size)
{
    return ReadProcessMemory(GetCurrentProcess(), from, to, size, NULL) != 0;
}

void dc_close_on_exec(intptr_t socket)
{
    SetHandleInformation((HANDLE)socket, HANDLE_FLAG_INHERIT, 0);
}

bool dc_is_readable(intptr_t socket)
{
    return WSAPoll(&(WSAPOLLFD){.fd = (SOCKET)socket, .events = POLLRDNORM}, 1, 0) > 0;
}

void dc_start_library_once(void (*start)(void))
{
    static INIT_ONCE once = INIT_ONCE_STATIC_INIT;
    BOOL pending = FALSE;
    if (InitOnceBeginInitialize(&once, 0, &pending, NULL) && pending) {
        start();
        InitOnceComplete(&once, 0, NULL);
    }
}

struct dc_thread {
    HANDLE handle;
    void (*body)(void *);
    void *argument;
};

static unsigned __stdcall thread_main(void *argument)
{
    dc_thread *thread = argument;
    thread->body(thread->argument);
    return 0;
}

dc_thread *dc_thread_start(void (*body)(void *), void *argument)
{
    dc_thread *thread = dc_alloc(1, sizeof *thread);
    thread->body = body;
    thread->argument = argument;
    thread->handle = (HANDLE)_beginthreadex(NULL, 0, thread_main, thread, 0, NULL);
    if (thread->handle == NULL) {
        free(thread);
        return NULL;
    }
    return thread;
}

void dc_thread_join(dc_thread *thread)
{
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
    free(thread);
}

struct dc_monitor {
    SRWLOCK lock;
    CONDITION_VARIABLE condition;
};

dc_monitor *dc_monitor_new(void)
{
    dc_monitor *monitor = dc_alloc(1, sizeof *monitor);
    InitializeSRWLock(&monitor->lock);
    InitializeConditionVariable(&monitor->condition);
    return monitor;
}

void dc_monitor_free(dc_monitor *monitor)
{
    free(monitor);
}

void dc_monitor_lock(dc_monitor *monitor)
{
    AcquireSRWLockExclusive(&monitor->lock);
}

bool dc_monitor_try_lock(dc_monitor *monitor)
{
    return TryAcquireSRWLockExclusive(&monitor->lock) != 0;
}

void dc_monitor_unlock(dc_monitor *monitor)
{
    ReleaseSRWLockExclusive(&monitor->lock);
}

void dc_monitor_wait(dc_monitor *monitor, dc_time span)
{
    SleepConditionVariableSRW(&monitor->condition, &monitor->lock, to_milliseconds(span), 0);
}

void dc_monitor_notify(dc_monitor *monitor)
{
    WakeConditionVariable(&monitor->condition);
}

static volatile int *stop_mark;
static dc_second_signal second_signal;
static volatile LONG stop_requests;

static BOOL WINAPI on_console_event(DWORD event)
{
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) {
        return FALSE;
    }
    if (InterlockedIncrement(&stop_requests) > 1 && second_signal == DC_SECOND_SIGNAL_ENDS) {
        dc_exit_now((int)STATUS_CONTROL_C_EXIT);
    }
    *stop_mark = 1;
    return TRUE;
}

void dc_signals_catch(volatile int *mark, dc_second_signal second)
{
    second_signal = second;
    stop_mark = mark;
    SetConsoleCtrlHandler(on_console_event, TRUE);
}

void dc_signals_restore(void)
{
    SetConsoleCtrlHandler(on_console_event, FALSE);
    InterlockedExchange(&stop_requests, 0);
}

bool dc_stop_signalled_twice(void)
{
    return InterlockedCompareExchange(&stop_requests, 0, 0) > 1;
}

bool dc_stop_signalled(void)
{
    return InterlockedCompareExchange(&stop_requests, 0, 0) != 0;
}

/* A file, because a named mapping vanishes with its last handle. */
struct dc_shared {
    HANDLE file;
    void *memory;
};

typedef struct {
    char text[MAX_PATH + 64];
} shared_path;

static shared_path path_of(const char *name)
{
    char folder[MAX_PATH + 1] = "";
    shared_path path;
    GetTempPathA(sizeof folder, folder);
    dc_format(path.text, sizeof path.text, "%sdrucron-%s", folder, name);
    return path;
}

static HANDLE open_shared(const char *name, DWORD access, DWORD sharing, DWORD disposition)
{
    return CreateFileA(path_of(name).text, access, sharing | FILE_SHARE_READ | FILE_SHARE_DELETE, NULL,
                       disposition, FILE_ATTRIBUTE_TEMPORARY, NULL);
}

dc_shared *dc_shared_create(const char *name, size_t size, void **memory)
{
    HANDLE file = open_shared(name, GENERIC_READ | GENERIC_WRITE, 0, CREATE_NEW);
    if (file == INVALID_HANDLE_VALUE) {
        return NULL;
    }
    void *mapped = NULL;
    HANDLE mapping = CreateFileMappingA(file, NULL, PAGE_READWRITE, 0, (DWORD)size, NULL);
    if (mapping != NULL) {
        mapped = MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, size);
        CloseHandle(mapping);
    }
    if (mapped == NULL) {
        CloseHandle(file);
        dc_shared_remove(name);
        return NULL;
    }
    dc_shared *shared = dc_alloc(1, sizeof *shared);
    *shared = (dc_shared){file, mapped};
    *memory = mapped;
    return shared;
}

void dc_shared_close(dc_shared *shared)
{
    UnmapViewOfFile(shared->memory);
    CloseHandle(shared->file);
    free(shared);
}

dc_shared_state dc_shared_read(const char *name, unsigned user, void *copy, size_t size)
{
    (void)user;
    /* Opening without sharing writes fails for as long as the creator has the file open. */
    dc_shared_state state = DC_SHARED_ORPHANED;
    HANDLE file = open_shared(name, GENERIC_READ, 0, OPEN_EXISTING);
    if (file == INVALID_HANDLE_VALUE) {
        state = DC_SHARED_HELD;
        file = open_shared(name, GENERIC_READ, FILE_SHARE_WRITE, OPEN_EXISTING);
    }
    if (file == INVALID_HANDLE_VALUE) {
        return DC_SHARED_ABSENT;
    }
    DWORD got = 0;
    ReadFile(file, copy, (DWORD)size, &got, NULL);
    CloseHandle(file);
    return got == size ? state : DC_SHARED_ABSENT;
}

void dc_shared_remove(const char *name)
{
    DeleteFileA(path_of(name).text);
}

#endif
