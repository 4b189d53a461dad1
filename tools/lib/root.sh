# shellcheck shell=bash
# Moves a tool into the Debian 13 root of tools/debian-root.

# Prints where the machine keeps the root that this process is in, or nothing outside one.
current_root() { cat /etc/drucron-root 2>/dev/null || true; }

# enter_root_of ROOT DIR COMMAND...: replaces this process with the command inside ROOT, with DIR
# visible, unless ROOT is empty or this process is in a root already.
enter_root_of() {
    local root=$1 dir=$2
    shift 2
    [[ -z $root || -n $(current_root) ]] ||
        DRUCRON_DEBIAN_ROOT=$root DRUCRON_SHARE=$dir exec "$TOOLS/debian-root" "$@"
}

default_root() { printf '%s\n' "${DRUCRON_DEBIAN_ROOT:-$CACHE/debian-13}"; }
