# shellcheck shell=bash
# Starts and stops private servers.

# Makes and prints a short folder for the sockets of $1, since a socket's path holds about 100 bytes.
runtime_dir() {
    local dir
    dir=/tmp/drucron-$EUID-$(short_hash "$1")
    mkdir -m 711 "$dir" 2>/dev/null || true
    [[ -d $dir && ! -L $dir && -O $dir ]] || die "$dir belongs to someone else"
    printf '%s\n' "$dir"
}

# Prints a free loopback port: $1 if that is free. The range is below that of outgoing
# connections, so that none takes the port while its server restarts.
free_port() {
    # shellcheck disable=SC2016
    "$PHP" -n -r '
        $port = (int) $argv[1] ?: random_int(15000, 32000);
        while (!@stream_socket_server("tcp://127.0.0.1:$port")) {
            $port = random_int(15000, 32000);
        }
        echo $port;' -- "${1:-0}"
}

# Tells a process from a later one with the same id. Fails for a process that has ended.
process_identity() {
    local stat fields
    { stat=$(<"/proc/$1/stat"); } 2>/dev/null || return 1
    read -ra fields <<<"${stat##*) }"
    # A killed server's first thread is a zombie while the others still hold its files.
    [[ ${fields[0]} != [ZX] || ${fields[17]} -gt 1 ]] && echo "$1 ${fields[19]}"
}

# start_server PID_FILE LOG COMMAND...
start_server() {
    local pid_file=$1 log=$2
    shift 2
    setsid "$@" >>"$log" 2>&1 </dev/null 8>&- 9>&- &
    process_identity $! >"$pid_file" || true
    disown
}

is_running() {
    local pid started
    [[ -s $1 ]] && read -r pid started <"$1" && [[ $(process_identity "$pid") == "$pid $started" ]]
}

# await_server PID_FILE LOG COMMAND...: waits until the command succeeds.
await_server() {
    local pid_file=$1 log=$2 deadline=$((SECONDS + 120))
    shift 2
    until "$@" >/dev/null 2>&1; do
        if ! is_running "$pid_file" || ((SECONDS > deadline)); then
            tail -n 30 "$log" >&2
            die "the server did not start; its log is $log"
        fi
        sleep 0.1
    done
}

# stop_server PID_FILE SIGNAL: KILL goes to the server's children too, and follows any other signal after a minute.
stop_server() {
    local pid deadline=$((SECONDS + 60))
    if is_running "$1"; then
        read -r pid _ <"$1"
        [[ $2 != KILL ]] || deadline=0
        [[ $2 == KILL ]] || kill -s "$2" "$pid"
        while is_running "$1"; do
            # shellcheck disable=SC2046
            ((SECONDS < deadline)) || kill -s KILL "$pid" $(pgrep -P "$pid") 2>/dev/null || true
            sleep 0.05
        done
    fi
    rm -f "$1"
}

# start_redis DIR: on the socket in DRUCRON_TEST_REDIS. Stop it by DIR/redis.pid.
start_redis() {
    export DRUCRON_TEST_REDIS=$1/redis.sock
    require redis
    start_server "$1/redis.pid" "$1/redis.log" redis-server --port 0 --unixsocket "$DRUCRON_TEST_REDIS" --save ''
    await_server "$1/redis.pid" "$1/redis.log" test -S "$DRUCRON_TEST_REDIS"
}
