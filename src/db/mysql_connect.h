/* Opening a MySQL connection with the same behaviour on Oracle's and MariaDB's client library. */
#ifndef DRUCRON_MYSQL_CONNECT_H
#define DRUCRON_MYSQL_CONNECT_H

#include "src/db/mysql_db.h"

#include <mysql.h>
#include <stdint.h>

/* Returns a handle for the caller to close, connected if *connected is true. Otherwise the handle
 * has the error, or has none when dc_mysql_tls_problem() has the reason. */
MYSQL *dc_mysql_connect(const dc_mysql_options *options, unsigned timeout_seconds, bool *connected);
const char *dc_mysql_tls_problem(const dc_mysql_options *options);
intptr_t dc_mysql_socket(MYSQL *handle);

#endif
