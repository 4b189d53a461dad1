/* drucron's own MySQL connection: opened on first use, reopened and retried for a bounded time.
 *
 * A statement may be a script of several. A whole transaction goes in one, so that the server never
 * holds a lock while it waits for a process that may be frozen. The result has the rows of the last
 * statement that returned any columns, and the sum of all matched rows. */
#ifndef DRUCRON_MYSQL_DB_H
#define DRUCRON_MYSQL_DB_H

#include "src/db/db.h"

#define DC_MYSQL_NOW "(TIMESTAMPDIFF(MICROSECOND, '1970-01-01 00:00:00', UTC_TIMESTAMP(6)) DIV 1000)"

typedef struct {
    char *host;
    char *socket; /* wins over host */
    unsigned port;
    char *database;
    char *username;
    char *password;
    char *prefix; /* a dot ends a database name */
    char **init_commands;
    size_t init_command_count;
    bool tls;
    bool tls_verify;
    char *tls_ca;
    char *tls_ca_path;
    char *tls_certificate;
    char *tls_key;
    char *tls_cipher;
} dc_mysql_options;

void dc_mysql_options_free(dc_mysql_options *options);

/* options must outlive the connection. It belongs to one thread. */
dc_db *dc_mysql_new(const dc_mysql_options *options, dc_time retry_for, dc_time timeout);
/* The same connection for a second thread, which must free it first. It waits out no outage, and fails
 * while the lender has a transaction open. The host's database is lent as it is, and stays with its thread.
 */
dc_db *dc_mysql_borrow(dc_db *lender);
const dc_mysql_options *dc_mysql_options_of(const dc_db *db);
bool dc_mysql_is_same_server(const dc_db *one, const dc_db *other);
/* For a statement, from the next connection on. */
void dc_mysql_set_timeout(dc_db *db, dc_time timeout);
/* Whether the last statement failed because the server would grant no connection. */
bool dc_mysql_was_refused(const dc_db *db);
/* Sends one statement, frees sql, and returns before the answer. False if it could not be sent. The answer is
 * read before any other statement, so at most one is ever unanswered. */
bool dc_mysql_send(dc_db *db, dc_sql *sql);
/* The rows that it matched, or -1 if it failed or its answer was lost. */
long long dc_mysql_answer(dc_db *db);
/* Sends it again if it has failed, on the spare if the connection is lost or silent. For a second thread,
 * while the first is busy with other things. It never waits for the connection. */
void dc_mysql_follow_up(dc_db *db, dc_db *spare);
/* Until the next statement. */
void dc_mysql_hang_up(dc_db *db);
/* Leaves NULL and the host's database alone. */
void dc_mysql_free(dc_db *db);
/* Starts the client library, which the first connection would otherwise do. */
void dc_mysql_start(void);
/* For a thread of ours that used a connection and is about to end. */
void dc_mysql_thread_end(void);

#endif
