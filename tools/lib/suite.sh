# shellcheck shell=bash disable=SC2034
# What the suites in tools/suites share. tools/test starts each with paths as arguments, and with
# TEST_SCRATCH (its own folder), TEST_RESULTS, TEST_FILTER and TEST_DB.

source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
source "$TOOLS/lib/packages.sh"

: "${TEST_SCRATCH:?run suites through tools/test}"
JOBS=${JOBS:-$(nproc)}
cd "$REPO" || exit

# record PASSED FAILED SKIPPED [NOTE]
record() { printf '%s\t%d\t%d\t%d\t%s\n' "$TEST_SUITE" "$1" "$2" "$3" "${4:-}" >>"$TEST_RESULTS"; }

skip() {
    warn "SKIPPED: $*"
    record 0 0 1 "SKIPPED: $*"
}

skip_suite() {
    skip "$@"
    exit 0
}

# check NAME COMMAND...: counts as one test, if the filter lets it run.
check() {
    local name=$1
    shift
    matches_filter "$name" || return 0
    say "-- $name"
    if "$@"; then record 1 0 0; else record 0 1 0 "failed: $name"; fi
}

matches_filter() { [[ ${1,,} == *"${TEST_FILTER,,}"* ]]; }

# find_tests ARRAY PATTERN DEFAULT_FOLDER [PATH...]
find_tests() {
    local array=$1 pattern=$2 default=$3
    shift 3
    (($#)) || set -- "$default"
    mapfile -t "$array" < <(find "$@" -type f -name "$pattern" 2>/dev/null | sort)
}

start_test_database() {
    # shellcheck disable=SC2016
    at_exit '"$TOOLS/db" kill "$TEST_SCRATCH/db" && "$TOOLS/db" down "$TEST_SCRATCH/db"'
    "$TOOLS/db" up "$TEST_SCRATCH/db" --fast
    source "$TEST_SCRATCH/db/env"
    export DRUCRON_TEST_SOCKET=$DB_SOCKET DRUCRON_TEST_PORT=$DB_PORT DRUCRON_TEST_USER=$DB_USER \
        DRUCRON_TEST_PASSWORD=$DB_PASSWORD DRUCRON_TEST_DATABASE=$DB_NAME DRUCRON_TEST_DB_DIR=$TEST_SCRATCH/db
}

check_jit() { "$1" -r 'exit(opcache_get_status(false)["jit"]["on"] ? 0 : 1);' || die "the JIT is off in $1"; }

# at_exit CODE: adds to what runs when the suite ends, the newest first.
at_exit() {
    exit_code="$1 || true; ${exit_code:-}"
    # shellcheck disable=SC2064
    trap "$exit_code" EXIT
}

# Sets "site", and the variables of its env file.
start_site() {
    site=$TEST_SCRATCH/site
    # shellcheck disable=SC2016
    at_exit '[[ ! -e $site/env ]] || "$TOOLS/site" down "$site"'
    "$TOOLS/site" up "$site" --db="$TEST_DB" --fast
    source "$site/env"
    [[ -z ${DRUCRON_TEST_JIT:-} ]] || { cp "$TOOLS/lib/jit.ini" "$site/php.d/" && check_jit "$site/php"; }
}

start_served_site() {
    start_site
    "$TOOLS/site" serve "$site" >/dev/null
    source "$site/env"
}

# run_cmocka NAME COMMAND...
run_cmocka() {
    local log=$TEST_SCRATCH/cmocka.log status=0 passed skipped failed
    timeout 300 "${@:2}" 2>&1 | tee "$log" || status=$?
    passed=$(grep -c '^\[ *OK \]' "$log" || true)
    skipped=$(awk '/^\[ *SKIPPED \]/ && NF == 4 { print $4 }' "$log" | sort -u | wc -l)
    failed=$(($(grep -c '^\[ RUN' "$log" || true) - passed - skipped))
    ((status == 0 || failed > 0)) || failed=1
    record "$passed" "$failed" "$skipped" "$( ((failed == 0)) || echo "failed: $1")"
}

# record_junit NAME EXIT_STATUS REPORT: a bad status with no failed test is a failure too.
record_junit() {
    local passed=0 failed=0 skipped=0 reasons=''
    [[ ! -s $3 ]] || read -r passed failed skipped reasons < <("$PHP" "$TOOLS/lib/php/junit-counts.php" "$3")
    (($2 == 0 || failed > 0)) || failed=1
    record "$passed" "$failed" "$skipped" "$( ((failed == 0)) || echo "failed: $1${reasons:+: $reasons}")"
}

# run_phpunit FILE OPTION...: prints the output in one piece, as files may run side by side.
run_phpunit() {
    local file=$1 status=0 output
    shift
    output=$TEST_SCRATCH/${file//\//-}
    [[ -z $TEST_FILTER ]] || set -- "$@" --filter "$TEST_FILTER"
    SECONDS=0
    "$site/php" "$site/vendor/bin/phpunit" --colors=never --do-not-cache-result --log-junit "$output.xml" "$@" \
        "$REPO/$file" >"$output.log" 2>&1 </dev/null || status=$?
    [[ -z $TEST_FILTER ]] || ! grep -q '^No tests executed' "$output.log" || return 0
    if ((status == 0)); then
        echo "$file: $(grep -E '^(OK \(|Tests: )' "$output.log") [$SECONDS s]"
    else
        echo "FAILED $file"$'\n'"$(<"$output.log")"
    fi
    record_junit "$file" "$status" "$output.xml"
}

# share_files COPIES FILE...: goes on as so many copies of the suite, which then share the files out in run_on_site.
# A test has its site to itself and mostly waits, so only more sites make a suite shorter. JOBS=1 keeps to one.
share_files() {
    local copies=$(($1 < $# - 1 ? $1 : $# - 1)) files
    [[ -z ${TEST_CLAIMS:-} ]] && ((copies > 1 && JOBS > 1)) || return 0
    mapfile -t files < <(ls -S -- "${@:2}")
    mkdir "$TEST_SCRATCH/claims"
    for ((; copies > 0; copies--)); do mktemp -d "$TEST_SCRATCH/XXX"; done |
        TEST_CLAIMS=$TEST_SCRATCH/claims xargs -P 0 -I{} env TEST_SCRATCH={} "$TOOLS/suites/${0##*/}" "${files[@]}"
    exit
}

# run_on_site FILE...: runs plain PHPUnit tests, which drive the site from outside, in turn.
run_on_site() {
    local file
    for file; do
        [[ -z ${TEST_CLAIMS:-} ]] || mkdir "$TEST_CLAIMS/${file//\//-}" 2>/dev/null || continue
        run_phpunit "$file" --no-configuration --fail-on-warning --fail-on-risky --bootstrap "$REPO/tests/system/bootstrap.php"
    done
}
