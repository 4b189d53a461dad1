#ifndef _GNU_SOURCE
#define _GNU_SOURCE // NOLINT: the C library defines this name's meaning
#endif

#include "src/process/sheet.h"

#ifdef __linux__

#include <fcntl.h>
#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static dc_sheet *map_sheet(int descriptor)
{
    void *memory = mmap(NULL, sizeof(dc_sheet), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

dc_sheet *dc_sheet_create(int *descriptor)
{
    *descriptor = memfd_create("drucron-turn", MFD_CLOEXEC);
    dc_sheet *sheet =
        *descriptor >= 0 && ftruncate(*descriptor, sizeof *sheet) == 0 ? map_sheet(*descriptor) : NULL;
    if (sheet == NULL && *descriptor >= 0) {
        close(*descriptor);
    }
    return sheet;
}

dc_sheet *dc_sheet_take(int descriptor)
{
    /* The extension may have been upgraded since the supervisor started. */
    struct stat file;
    bool fits = fstat(descriptor, &file) == 0 && file.st_size == sizeof(dc_sheet);
    dc_sheet *sheet = fits && fcntl(descriptor, F_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0
                          ? map_sheet(descriptor)
                          : NULL;
    if (sheet != NULL) {
        dc_close_on_exec(descriptor);
        sheet->pid = dc_pid();
    }
    return sheet;
}

bool dc_sheet_is_held(int descriptor)
{
    struct flock conflict = {.l_type = F_RDLCK};
    return fcntl(descriptor, F_GETLK, &conflict) == 0 && conflict.l_type != F_UNLCK;
}

void dc_sheet_close(dc_sheet *sheet, int descriptor)
{
    munmap(sheet, sizeof *sheet);
    close(descriptor);
}

void dc_sheet_wait(dc_sheet *sheet)
{
    syscall(SYS_futex, &sheet->waits, FUTEX_WAIT, true, &(struct timespec){.tv_nsec = 100 * DC_MS * 1000});
}

void dc_sheet_wake(dc_sheet *sheet)
{
    sheet->waits = false;
    syscall(SYS_futex, &sheet->waits, FUTEX_WAKE, 1);
}

#else

dc_sheet *dc_sheet_create(int *descriptor)
{
    *descriptor = -1;
    return NULL;
}

dc_sheet *dc_sheet_take(int descriptor)
{
    return dc_sheet_create(&descriptor);
}

bool dc_sheet_is_held(int descriptor)
{
    return descriptor >= 0;
}

void dc_sheet_close(dc_sheet *sheet, int descriptor)
{
    (void)sheet;
    (void)descriptor;
}

void dc_sheet_wait(dc_sheet *sheet)
{
    (void)sheet;
}

void dc_sheet_wake(dc_sheet *sheet)
{
    (void)sheet;
}

#endif

void dc_sheet_enter_run(dc_sheet *sheet)
{
    sheet->end_by = DC_FOREVER;
    sheet->left_at = 0;
}

void dc_sheet_leave_run(dc_sheet *sheet, const dc_settings *settings, dc_time limit, dc_time took)
{
    sheet->progress.time_limit = dc_limit_outside_calls(settings, limit);
    sheet->left_at = dc_monotonic();
    /* Modules put work off until the exit, and the more of it the longer the run was. */
    sheet->end_by = sheet->left_at + sheet->progress.time_limit + settings->grace + took;
}

dc_time dc_sheet_call_age(const dc_sheet *sheet, dc_time now)
{
    dc_time started = ((const volatile dc_turn_progress *)&sheet->progress)->call_started;
    return started == 0 ? 0 : now - started;
}

bool dc_sheet_set_text(dc_sheet *sheet, const char *text, size_t size)
{
    if (size >= DC_SHEET_TEXT_SIZE) {
        return false;
    }
    memcpy(sheet->text, text, size);
    sheet->text[size] = '\0';
    sheet->text_size = size;
    return true;
}

void dc_sheet_set_marks(dc_sheet *sheet, const dc_id_map *marks)
{
    size_t count = 0;
    for (size_t i = 0; i < marks->count && count < DC_SHEET_ENTRIES; i++) {
        if (marks->entries[i].value >= DC_MARK_BEHIND) {
            sheet->entries[count++] = marks->entries[i];
        }
    }
    sheet->entry_count = count;
}

void dc_sheet_get_marks(const dc_sheet *sheet, dc_id_map *marks)
{
    size_t kept = 0;
    for (size_t i = 0; i < marks->count; i++) {
        if (marks->entries[i].value == DC_MARK_IDLE) {
            marks->entries[kept++] = marks->entries[i];
        }
    }
    marks->count = kept;
    for (size_t i = 0; i < DC_MIN(sheet->entry_count, DC_SHEET_ENTRIES); i++) {
        dc_id_map_set(marks, sheet->entries[i].id, sheet->entries[i].value);
    }
}
