# shellcheck shell=bash disable=SC2034
# What every tool starts with: strict mode, locations, messages.

set -euo pipefail
shopt -s inherit_errexit nullglob

REPO=$(cd -P "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
TOOLS=$REPO/tools
CACHE=${DRUCRON_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/drucron}
PHP=${PHP:-php}
OLDEST_PHP=8.2
# Servers live in sbin, which a user's PATH often lacks.
PATH=$PATH:/usr/sbin:/sbin

say() { printf '%s\n' "$*" >&2; }

warn() { say "*** $*"; }

die() {
    say "${0##*/}: $*"
    exit 1
}

# Prints the comment at the top of the running script, and exits with status $1.
usage() {
    sed -n '2,/^$/s/^# \?//p' "$0" >&$(($1 ? 2 : 1))
    exit "$1"
}

short_hash() { printf '%s\n' "$@" | sha256sum | cut -c1-12; }

random_password() { od -An -N12 -tx1 /dev/urandom | tr -d ' \n'; }

php_version() { "$PHP" -n -r 'echo PHP_MAJOR_VERSION, ".", PHP_MINOR_VERSION;'; }

php_is_at_least() { printf '%s\n' "$1" "$(php_version)" | sort -CV; }

as_root() {
    if ((EUID == 0)); then
        "$@"
    else
        command -v sudo >/dev/null || die "this step needs root, and there is no sudo: $*"
        sudo -- "$@"
    fi
}

# quietly LOG COMMAND...: shows the command's output only if it fails.
quietly() {
    local log=$1 status=0
    shift
    "$@" >"$log" 2>&1 || status=$?
    ((status == 0)) || tail -n 60 "$log" >&2
    return "$status"
}

# Prints the absolute form of a folder that can be named in server configuration.
absolute_dir() {
    local dir
    [[ -n $1 ]] || die "the folder's name is empty"
    dir=$(realpath -m -- "$1")
    [[ $dir != *[\"\$:\\[:cntrl:]]* ]] || die "a folder's path cannot hold \", \$, : or \\: $dir"
    printf '%s\n' "$dir"
}

# Prints the usual spelling of a kind of database.
database_kind() {
    local kind=${1,,}
    case ${kind//[[:space:]]/} in
    mariadb | mysql) echo mariadb ;;
    sqlite | sqlite3) echo sqlite ;;
    pgsql | postgres | postgresql) echo pgsql ;;
    *) die "unknown database '$1': use mariadb, sqlite or pgsql" ;;
    esac
}

# Prints the named variables in a form that a shell can source.
print_variables() {
    local name
    for name; do
        printf "%s='%s'\n" "$name" "${!name//\'/\'\\\'\'}"
    done
}

# Drupal makes its sites' folders read-only.
remove_folder() { rm -rf "$1" 2>/dev/null || { chmod -R u+w "$1" && rm -rf "$1"; }; }
