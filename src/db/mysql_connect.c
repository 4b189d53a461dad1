#include "src/db/mysql_connect.h"

#include "src/os/os.h"

#include <stdlib.h>
#include <string.h>

#define UNKNOWN_VARIABLE 1193

/* A blocked write gives way this soon and is retried, so that the heartbeat gets its turn at the
 * owner row, and so that a locked table is not taken for a silent server. sql_mode is ours because string
 * escaping depends on it. MariaDB would turn a list of 1,000 ids into a join. */
static const char session_setup[] = "SET NAMES utf8mb4, SESSION sql_mode = 'TRADITIONAL', autocommit = 1, "
                                    "innodb_lock_wait_timeout = 1, lock_wait_timeout = 2, "
                                    "group_concat_max_len = 65535, "
                                    "sql_safe_updates = 0, sql_big_selects = 1"
                                    "/*M!100318 , in_predicate_conversion_threshold = 0 */";

/* A Galera node must catch up before each read and write, or it could show a live owner as silent. */
static const char cluster_setup[] = "SET SESSION wsrep_sync_wait = 7";

static void start_library(void)
{
    mysql_library_init(0, NULL, NULL);
}

void dc_mysql_start(void)
{
    dc_start_library_once(start_library);
}

static void set_text(MYSQL *handle, enum mysql_option option, const char *value)
{
    if (value != NULL) {
        mysql_options(handle, option, value);
    }
}

static void set_tls(MYSQL *handle, const dc_mysql_options *options)
{
    /* Without verification PHP never opens these, and sites name files that do not exist. */
    if (options->tls_verify) {
        set_text(handle, MYSQL_OPT_SSL_CA, options->tls_ca);
        set_text(handle, MYSQL_OPT_SSL_CAPATH, options->tls_ca_path);
    }
    set_text(handle, MYSQL_OPT_SSL_CERT, options->tls_certificate);
    set_text(handle, MYSQL_OPT_SSL_KEY, options->tls_key);
    set_text(handle, MYSQL_OPT_SSL_CIPHER, options->tls_cipher);
#ifdef LIBMARIADB
    my_bool enforce = (my_bool)options->tls;
    my_bool verify = (my_bool)(options->tls && options->tls_verify);
    mysql_options(handle, MYSQL_OPT_SSL_ENFORCE, &enforce);
    mysql_options(handle, MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &verify);
#else
    unsigned mode = !options->tls         ? SSL_MODE_DISABLED
                    : options->tls_verify ? SSL_MODE_VERIFY_IDENTITY
                                          : SSL_MODE_REQUIRED;
    /* PHP's own driver asks for the key too; caching_sha2_password needs it without TLS. */
    bool ask_for_key = true;
    mysql_options(handle, MYSQL_OPT_SSL_MODE, &mode);
    mysql_options(handle, MYSQL_OPT_GET_SERVER_PUBLIC_KEY, &ask_for_key);
#endif
}

/* Connector/C 3.4 takes a certificate for any name from a server that it deems local. */
static bool cannot_verify(const dc_mysql_options *options)
{
#ifdef LIBMARIADB
    const char *host = options->socket != NULL ? "127.0.0.1" : options->host;
#ifdef _WIN32
    host = strcmp(host, "localhost") == 0 ? "127.0.0.1" : host;
#endif
    return options->tls && options->tls_verify && mysql_get_client_version() >= 30400 &&
           (strcmp(host, "127.0.0.1") == 0 || strcmp(host, "::1") == 0);
#else
    (void)options;
    return false;
#endif
}

const char *dc_mysql_tls_problem(const dc_mysql_options *options)
{
    return cannot_verify(options)
               ? "This MariaDB Connector/C cannot check the name in a local server's TLS certificate"
               : "The database server does not offer TLS";
}

static bool run_ignoring_rows(MYSQL *handle, const char *statement)
{
    int state = mysql_query(handle, statement) == 0 ? 0 : 1;
    while (state == 0) {
        mysql_free_result(mysql_store_result(handle));
        state = mysql_next_result(handle);
    }
    return state < 0;
}

intptr_t dc_mysql_socket(MYSQL *handle)
{
#ifdef LIBMARIADB
    return (intptr_t)mysql_get_socket(handle);
#else
    return (intptr_t)handle->net.fd;
#endif
}

static bool prepare_session(MYSQL *handle, const dc_mysql_options *options)
{
    dc_close_on_exec(dc_mysql_socket(handle));
    /* Connector/C goes on in the clear when a server has no TLS. */
    if (options->tls && mysql_get_ssl_cipher(handle) == NULL) {
        return false;
    }
    for (size_t i = 0; i < options->init_command_count; i++) {
        if (!run_ignoring_rows(handle, options->init_commands[i])) {
            return false;
        }
    }
    return run_ignoring_rows(handle, session_setup) &&
           (run_ignoring_rows(handle, cluster_setup) || mysql_errno(handle) == UNKNOWN_VARIABLE);
}

MYSQL *dc_mysql_connect(const dc_mysql_options *options, unsigned timeout_seconds, bool *connected)
{
    dc_mysql_start();
    MYSQL *handle = mysql_init(NULL);
    if (handle == NULL) {
        abort();
    }
    unsigned off = 0;
    unsigned connect_timeout = DC_MIN(timeout_seconds, 5);
    unsigned protocol = options->socket != NULL ? MYSQL_PROTOCOL_SOCKET : MYSQL_PROTOCOL_TCP;
    unsigned long largest_packet = 1UL << 30;
    mysql_options(handle, MYSQL_OPT_CONNECT_TIMEOUT, &connect_timeout);
    mysql_options(handle, MYSQL_OPT_READ_TIMEOUT, &timeout_seconds);
    mysql_options(handle, MYSQL_OPT_WRITE_TIMEOUT, &timeout_seconds);
    mysql_options(handle, MYSQL_OPT_LOCAL_INFILE, &off);
    mysql_options(handle, MYSQL_OPT_PROTOCOL, &protocol);
    mysql_options(handle, MYSQL_OPT_MAX_ALLOWED_PACKET, &largest_packet);
    mysql_options(handle, MYSQL_SET_CHARSET_NAME, "utf8mb4");
    set_tls(handle, options);

    const char *host = options->socket != NULL ? "localhost" : options->host;
    *connected = !cannot_verify(options) &&
                 mysql_real_connect(handle, host, options->username, options->password, options->database,
                                    options->port, options->socket,
                                    CLIENT_FOUND_ROWS | CLIENT_MULTI_STATEMENTS) != NULL &&
                 prepare_session(handle, options);
    return handle;
}
