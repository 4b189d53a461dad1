# shellcheck shell=bash disable=SC2034,SC2154
# Builds self-contained extensions: for any Linux of a target, with the client library inside.

source "$TOOLS/lib/client-library.sh"

SUPPORTED_PHP=(8.2 8.3 8.4 8.5)
TARGETS=({x86_64,aarch64}-{glibc,musl})

# Prints the folder of each PHP's headers: those in PHP_HEADERS, or else the machine's, Debian 13's and conda-forge's.
php_headers() {
    if [[ -n ${PHP_HEADERS:-} ]]; then
        tr : '\n' <<<"$PHP_HEADERS"
        return
    fi
    require build
    # shellcheck disable=SC2016
    "$TOOLS/debian-root" bash -c 'source "$0/lib/common.sh" && source "$0/lib/packages.sh" && require build' "$TOOLS"
    printf '%s\n' {,"$(default_root)"}/usr/include/php/[0-9]* "$(conda_prefix php php=8.5)/include/php"
}

# Prints a version such as 8.4, or nothing for headers of a PHP that is too old, thread-safe or for debugging.
version_of_headers() {
    local version
    [[ -e $1/main/php_version.h ]] || die "$1 has no PHP headers: main/php_version.h is not in it"
    version=$(sed -n 's/^#define PHP_VERSION "\([0-9]*\.[0-9]*\).*/\1/p' "$1/main/php_version.h")
    ! grep -qE '^#define (ZTS|ZEND_DEBUG) 1' "$1/main/php_config.h" || return 0
    ! printf '%s\n' "$OLDEST_PHP" "$version" | sort -CV || echo "$version"
}

# compile OPTION...: the files named on standard input, for build_prebuilt.
compile() {
    # shellcheck disable=SC2016
    xargs -P "$JOBS" -I{} bash -c 'exec "${@:2}" -c "$1" -o "$0/_${1//\//-}.o"' "$objects" {} \
        "$client/bin/cc" -std=gnu11 -O2 -D_GNU_SOURCE -I. -isystem"$client/include" "$@"
}

# build_prebuilt SOURCE HEADERS TARGET FILE
build_prebuilt() (
    local client objects
    client=$(client_library "$3")
    objects=$(mktemp -d)
    trap 'rm -rf "$objects"' EXIT
    # One set of headers serves every 64-bit Linux, but for x86's floating-point unit, which would add a field elsewhere.
    cp -rL "$2" "$objects/php"
    sed -i '/^#define HAVE_.*FPU_/d' "$objects/php/main/php_config.h"
    cd "$1" || exit
    # Apart, so that Zig finds what needs no PHP in its cache.
    find ./*.c src -name '*.c' ! -name drucron.c ! -path 'src/php/*' | compile
    printf '%s\n' drucron.c src/php/*.c | compile -DCOMPILE_DL_DRUCRON -isystem"$objects"/php{,/main,/Zend,/TSRM}
    echo '{ global: get_module; local: *; };' >"$objects/exports"
    mkdir -p "${4%/*}"
    # Never unloaded, since OpenSSL leaves each thread a destructor.
    "$client/bin/cc" -shared -s -Wl,--gc-sections,-z,nodelete,--version-script,"$objects/exports" -o "$4" \
        "$objects"/*.o "$client"/lib/lib{mariadbclient,ssl,crypto,z}.a
    chmod 644 "$4"
)

# write_notices DIR: the libraries' licences, and what the LGPL asks to be told.
write_notices() {
    local sources
    sources=$(library_sources)
    install -D -m 644 "$sources/mariadb/libmariadb/COPYING.LIB" "$1/licenses/mariadb-connector-c.txt"
    install -m 644 "$sources/openssl/LICENSE.txt" "$1/licenses/openssl.txt"
    install -m 644 "$sources/zlib/LICENSE" "$1/licenses/zlib.txt"
    cat >"$1/NOTICE" <<TEXT
Each drucron.so holds drucron (BSD 3-Clause, see LICENSE) and these libraries, unchanged:

  MariaDB Connector/C   GNU LGPL 2.1 or later   licenses/mariadb-connector-c.txt
  OpenSSL               Apache 2.0              licenses/openssl.txt
  zlib                  zlib                    licenses/zlib.txt

They come from these source packages of Debian:

$(cd "$sources" && basename -s .dsc ./*/.apt/*.dsc | sed 's/^/  /')

You may change Connector/C and link drucron with your version, and reverse engineer the result to debug it.
The same release has the source of both: drucron-$version.tar.gz, whose tools/lib/prebuilt.sh builds these
files, and drucron-prebuilt-$version-connector-source.tar.gz.
TEXT
}
