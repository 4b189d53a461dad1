/* The memory that a supervisor shares with one job process: its orders, and what has come of them so far.
 *
 * It is written as things happen, so it is as exact after kill -9 as after a good end. */
#ifndef DRUCRON_SHEET_H
#define DRUCRON_SHEET_H

#include "src/process/connection_plan.h"
#include "src/run/ledger.h"
#include "src/run/turn.h"

/* Room for orders or an answer, and for marks or counts. Only the pages that are used take memory. */
#define DC_SHEET_TEXT_SIZE (4 << 20)
#define DC_SHEET_ENTRIES 200000

typedef enum {
    DC_TASK_TURN,
    DC_TASK_SURVEY, /* rescues the dead and lists the jobs; then may stay, to count queues */
    DC_TASK_FINISH,
    DC_TASK_FIRST,     /* chooses its own turns, and keeps a ledger of its run */
    DC_TASK_TAKE_OVER, /* supervises what that ledger has left */
} dc_task;

typedef struct dc_sheet {
    /* From the supervisor. */
    dc_task task;
    char job[DC_JOB_SIZE];
    dc_turn_orders orders;
    long long memory_cap; /* these two as in dc_supervisor */
    long long memory_limit;
    _Atomic bool dismissed; /* stop after the hook or item in hand */
    int first_exit_status;  /* of the process whose run is taken over */

    /* From the job process. */
    _Atomic long long pid;
    _Atomic bool declined; /* it will not run the job */
    _Atomic bool began;    /* it has booted, and turned to the job */
    _Atomic bool answered; /* the result is final, or the text is a survey's answer */
    dc_turn_progress progress;
    bool portable;
    _Atomic dc_time left_at; /* when its run ended, and only the exit remained; else 0 */
    long long due_at;        /* the Unix time of a scheduled job's next run; 0 if it was not told */
    char error[DC_ERROR_SIZE];
    _Atomic size_t counting;        /* after a survey: the index of the job that is being counted */
    _Atomic dc_time counting_since; /* 0 between counts */
    _Atomic bool count_failed;      /* so it counts no more */

    /* Both ways. */
    bool counts_connections; /* asked of the process, which does so once */
    _Atomic bool has_counted;
    dc_connections connections;
    _Atomic bool may_stay; /* for another turn. The supervisor offers it, and the process may refuse. */
    _Atomic int waits;     /* for that turn; cleared once it is on the sheet */
    _Atomic dc_time
        end_by; /* for the boot or the exit; during a run, the process's watchdog keeps the time */
    size_t text_size;
    size_t entry_count;
    struct dc_id_map_entry entries[DC_SHEET_ENTRIES];
    char text[DC_SHEET_TEXT_SIZE];
    dc_ledger ledger;
} dc_sheet;

/* A new sheet and its descriptor, or NULL. */
dc_sheet *dc_sheet_create(int *descriptor);
/* In the job process. It holds the sheet for as long as it lives. */
dc_sheet *dc_sheet_take(int descriptor);
bool dc_sheet_is_held(int descriptor);
void dc_sheet_close(dc_sheet *sheet, int descriptor);

/* In a process that waits: sleeps until dc_sheet_wake(), or for a moment. */
void dc_sheet_wait(dc_sheet *sheet);
void dc_sheet_wake(dc_sheet *sheet);

void dc_sheet_enter_run(dc_sheet *sheet);
/* Starts the time that the process has to exit. */
void dc_sheet_leave_run(dc_sheet *sheet, const dc_settings *settings, dc_time limit, dc_time took);
/* How long the hook or item in hand has run; 0 without one. */
dc_time dc_sheet_call_age(const dc_sheet *sheet, dc_time now);

/* False if it is too long. */
bool dc_sheet_set_text(dc_sheet *sheet, const char *text, size_t size);
/* Only the marks that last from turn to turn. */
void dc_sheet_set_marks(dc_sheet *sheet, const dc_id_map *marks);
/* Replaces the marks, but for idle items, which turns beside each other find separately. */
void dc_sheet_get_marks(const dc_sheet *sheet, dc_id_map *marks);

#endif
