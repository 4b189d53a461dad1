# shellcheck shell=bash
# Builds MariaDB Connector/C, with OpenSSL and zlib, as static libraries for a target.
# Zig's C compiler has the headers and symbol lists of every target, so no target needs a system of its own.

source "$TOOLS/lib/composer.sh"
source "$TOOLS/lib/conda.sh"
source "$TOOLS/lib/root.sh"

# As in RHEL 8 and Debian 10.
OLDEST_GLIBC=2.28
JOBS=${JOBS:-$(nproc)}

# From Debian 13, which keeps them up to date with security fixes.
fill_with_sources() {
    say "Getting the source of Connector/C, OpenSSL and zlib."
    # shellcheck disable=SC2016
    DRUCRON_SHARE=$1 "$TOOLS/debian-root" bash -c 'source "$0/lib/common.sh" && source "$0/lib/packages.sh" &&
        unpack_debian_source mariadb "$1/mariadb" "*/libmariadb" && unpack_debian_source openssl "$1/openssl" &&
        unpack_debian_source zlib "$1/zlib"' "$TOOLS" "$1"
}

library_sources() { cached_project library-sources "$(date +%Y-%m)" fill_with_sources; }

# write_toolchain DIR TARGET: cc, ar and ranlib, since build systems want each as one word.
write_toolchain() {
    local zig triple=${2%-*}-linux-musl tool
    zig=$(conda_prefix zig zig=0.15)/bin/zig
    [[ $2 == *-musl ]] || triple=${2%-*}-linux-gnu.$OLDEST_GLIBC
    for tool in "cc -target $triple -g0 -fPIC -fvisibility=hidden -ffunction-sections -fdata-sections" ar ranlib; do
        printf '#!/bin/bash\nZIG_GLOBAL_CACHE_DIR=%q exec %q %s "$@"\n' "$CACHE/zig" "$zig" "$tool" |
            install -D /dev/stdin "$1/${tool%% *}"
    done
}

build_zlib() {
    CFLAGS=-Os "$sources/zlib/configure" --static --prefix="$prefix"
    make -j"$JOBS" libz.a install
}

# Only what a database client uses. It reads no configuration and loads no module of the machine's.
build_openssl() {
    "$sources/openssl/Configure" "linux-${target%-*}" --prefix="$prefix" --libdir=lib --openssldir=/etc/ssl -Os \
        no-{shared,module,dso,engine,legacy,autoload-config,atexit,apps,tests,docs,asm,async,ui-console,quic,dtls} \
        no-{comp,cms,cmp,ct,ts,srp,srtp,psk,aria,bf,camellia,cast,idea,md4,mdc2,rc2,rc4,rmd160,seed,whirlpool} \
        no-{sm2,sm3,sm4,ec2m,slh-dsa,thread-pool}
    make -j"$JOBS" build_libs
    make install_dev
}

# The ways to log in that PHP's own driver knows are built in, since no plugin can be loaded.
build_connector() {
    cmake "$sources/mariadb/libmariadb" -DCMAKE_{SYSTEM_NAME=Linux,"SYSTEM_PROCESSOR=${target%-*}",BUILD_TYPE=Release} \
        -DCMAKE_{"AR=$AR","RANLIB=$RANLIB","FIND_ROOT_PATH=$prefix",PREFIX_PATH=/,C_FLAGS=-Wno-error} \
        -DCMAKE_FIND_ROOT_PATH_MODE_{LIBRARY,INCLUDE,PACKAGE}=ONLY -DCMAKE_COMPILE_WARNING_AS_ERROR=OFF \
        -DWITH_{SSL=OPENSSL,EXTERNAL_ZLIB=ON,CURL=OFF,UNIT_TESTS=OFF,DYNCOL=OFF} -DLIBRESSL_RESULT{=1,__TRYRUN_OUTPUT=} \
        -DHAVE_LIBRESSL=OFF -DCLIENT_PLUGIN_{CACHING_SHA2_PASSWORD,SHA256_PASSWORD,MYSQL_CLEAR_PASSWORD}=STATIC
    make -j"$JOBS" mariadbclient
    cp libmariadb/libmariadbclient.a "$prefix/lib/"
    cp -r "$sources/mariadb/libmariadb/include/." include/*.h "$prefix/include/"
}

# in_build_folder NAME: runs build_NAME.
in_build_folder() (
    mkdir -p "$prefix/build/$1"
    cd "$prefix/build/$1" || exit
    trap '(($? == 0)) || tail -n 40 ../log >&3' EXIT
    exec 3>&2 >../log 2>&1
    "build_$1"
)

fill_with_client_library() {
    local prefix=$1 target=$2 sources=$3 library
    say "Building the client library for $target (once)."
    require make cmake perl
    write_toolchain "$prefix/bin" "$target"
    export CC=$prefix/bin/cc AR=$prefix/bin/ar RANLIB=$prefix/bin/ranlib
    for library in zlib openssl connector; do
        in_build_folder "$library"
    done
    rm -r "$prefix/build"
}

# client_library TARGET: prints a folder with bin/cc, include and lib. TARGET is such as x86_64-glibc or aarch64-musl.
client_library() {
    local sources
    sources=$(library_sources)
    cached_project "client-$1" "$sources $OLDEST_GLIBC $(declare -f write_toolchain build_{zlib,openssl,connector})" \
        fill_with_client_library "$1" "$sources"
}
