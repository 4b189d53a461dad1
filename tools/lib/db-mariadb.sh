# shellcheck shell=bash disable=SC2034,SC2154
# The MariaDB and MySQL half of tools/db, whose variables it shares.

stop_signal=TERM

db_locate() {
    DB_SERVER=${DB_SERVER:-mariadbd}
    DB_SOCKET=$run/mysql.sock
}

db_options() {
    # The link keeps spaces away from mariadb-install-db, which splits paths at them.
    ln -sfn "$dir" "$run/home"
    # A server that starts deletes the temporary tables in its tmpdir, other servers' too.
    options=(--no-defaults --datadir="$run/home/data" --tmpdir="$run" --skip-name-resolve)
    ((EUID != 0)) || options+=(--user=root)
}

db_create() {
    local server options
    server=$(realpath "$(command -v "$DB_SERVER")")
    db_options
    if [[ $("$server" --version) == *MariaDB* ]]; then
        "${server%/*/*}/bin/mariadb-install-db" "${options[@]}" --basedir="${server%/*/*}" --skip-test-db \
            --innodb-log-file-size=96M --innodb-flush-log-at-trx-commit=0
    else
        "$server" "${options[@]}" --initialize-insecure
    fi
    cat >"$dir/first-start.sql" <<SQL
CREATE DATABASE IF NOT EXISTS $DB_NAME CHARACTER SET utf8mb4;
CREATE USER IF NOT EXISTS '$DB_USER'@'%' IDENTIFIED BY '$DB_PASSWORD';
GRANT ALL ON *.* TO '$DB_USER'@'%' WITH GRANT OPTION;
ALTER USER 'root'@'localhost' ACCOUNT LOCK;
SQL
}

db_start() {
    local options
    db_options
    options+=(--socket="$DB_SOCKET" --port="$DB_PORT" --bind-address=127.0.0.1 --pid-file="$run/mysql.pid"
        --loose-mysqlx=OFF)
    [[ ! -e $dir/first-start.sql ]] || options+=(--init-file="$run/home/first-start.sql")
    [[ $DB_DURABLE == yes ]] ||
        options+=(--innodb-flush-log-at-trx-commit=0 --innodb-doublewrite=0 --skip-log-bin
            --innodb-file-per-table=0 --loose-debug-no-sync)
    # A killed MySQL leaves this, and is taken to run until someone has reaped it.
    rm -f "$DB_SOCKET.lock"
    start_server "$pid_file" "$log" "$DB_SERVER" "${options[@]}" "${extra_options[@]}"
    await_server "$pid_file" "$log" db_client -e 'SELECT 1'
    rm -f "$dir/first-start.sql"
}

db_client() {
    MYSQL_PWD=$DB_PASSWORD mariadb --no-defaults --skip-ssl --connect-timeout=10 --socket="$DB_SOCKET" \
        --user="$DB_USER" "$@" "$DB_NAME"
}
