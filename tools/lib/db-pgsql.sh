# shellcheck shell=bash disable=SC2034,SC2154
# The PostgreSQL half of tools/db, whose variables it shares.

stop_signal=INT

# PostgreSQL refuses to run as root. The capability lets it reach a folder under a private one.
as_owner=()
((EUID != 0)) || as_owner=(setpriv --reuid=65534 --regid=65534 --clear-groups
    --inh-caps=+dac_read_search --ambient-caps=+dac_read_search)

db_locate() {
    DB_SERVER=${DB_SERVER:-$(postgres_server)}
    DB_SOCKET=$run/pgsql
}

owned_dir() {
    mkdir -p "$1"
    ((EUID != 0)) || chown 65534:65534 "$1"
}

db_create() {
    owned_dir "$dir/data"
    (umask 077 && echo "$DB_PASSWORD" >"$dir/password")
    ((EUID != 0)) || chown 65534 "$dir/password"
    "${as_owner[@]}" "${DB_SERVER%postgres}initdb" --pgdata="$dir/data" --username="$DB_USER" --no-sync \
        --pwfile="$dir/password" --auth=scram-sha-256 --encoding=UTF8 --locale=C
    rm "$dir/password"
    # Drupal 11 needs pg_trgm.
    printf '%s\n' 'CREATE EXTENSION pg_trgm' "CREATE DATABASE $DB_NAME" |
        "${as_owner[@]}" "$DB_SERVER" --single -F -D "$dir/data" -c exit_on_error=on template1
}

db_start() {
    local options=(-D "$dir/data" -k "$DB_SOCKET" -h 127.0.0.1 -p "$DB_PORT")
    [[ $DB_DURABLE == yes ]] || options+=(-c fsync=off -c synchronous_commit=off -c full_page_writes=off)
    owned_dir "$DB_SOCKET"
    # A killed server's children take a moment to notice, and no new one starts beside them.
    local until=$((SECONDS + 30))
    while ((SECONDS < until)) && [[ -n $(find /proc/[0-9]*/cwd -maxdepth 0 -lname "$dir/data" 2>/dev/null) ]]; do sleep 0.1; done
    # The server is known not to run; a killed one leaves these behind.
    rm -f "$dir/data/postmaster.pid" "$DB_SOCKET"/.s.PGSQL.*
    start_server "$pid_file" "$log" "${as_owner[@]}" "$DB_SERVER" "${options[@]}" "${extra_options[@]}"
    await_server "$pid_file" "$log" db_client -c 'SELECT 1'
}

db_client() {
    PGPASSWORD=$DB_PASSWORD "${DB_SERVER%postgres}psql" -X -h "$DB_SOCKET" -p "$DB_PORT" -U "$DB_USER" "$@" "$DB_NAME"
}
