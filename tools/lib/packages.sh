# shellcheck shell=bash
# Finds what a job lacks on this machine, and installs it from Debian or Ubuntu.

missing_packages=()

want_command() { command -v "$1" >/dev/null || missing_packages+=("$2"); }

# want_php_extensions EXTENSION:PACKAGE_SUFFIX...
want_php_extensions() {
    local pair loaded
    loaded=$'\n'$("$PHP" -m)$'\n'
    for pair; do
        [[ $loaded == *$'\n'"${pair%:*}"$'\n'* ]] || missing_packages+=("php$(php_version)-${pair#*:}")
    done
}

php_config() { printf '%s\n' "${PHP_CONFIG:-$(php_sibling php-config)}"; }

php_fpm() { printf '%s\n' "${PHP_FPM:-$(php_sibling php-fpm)}"; }

# Debian calls the companions of php8.4 "php-config8.4"; other builds keep them beside php.
php_sibling() {
    local binary
    binary=$(realpath "$(command -v "$PHP")")
    if [[ $binary == /usr/bin/php?* ]]; then
        echo "$1${binary#/usr/bin/php}"
    else
        PATH=${binary%/*}:${binary%/*/*}/sbin command -v "$1" || echo "$1"
    fi
}

postgres_server() {
    local servers=(/usr/lib/postgresql/*/bin/postgres)
    ((${#servers[@]})) || servers=(postgres)
    printf '%s\n' "${servers[-1]}"
}

want_group() {
    [[ $1 != @(mariadb|pgsql|web) ]] || want_command pgrep procps
    case $1 in
    build)
        want_command cc build-essential
        want_command make build-essential
        want_command pkg-config pkg-config
        want_command rsync rsync
        want_command "$(php_config)" "php$(php_version)-dev"
        want_command mysql_config default-libmysqlclient-dev
        ;;
    cmocka) pkg-config --exists cmocka 2>/dev/null || missing_packages+=(libcmocka-dev) ;;
    mariadb)
        # The "core" packages are the programs alone, with no service and no data folder.
        want_command "${DRUCRON_DB_SERVER:-mariadbd}" mariadb-server-core
        want_command mariadb mariadb-client-core
        want_php_extensions pdo_mysql:mysql
        ;;
    pgsql)
        want_command "${DRUCRON_DB_SERVER:-$(postgres_server)}" postgresql
        want_php_extensions pdo_pgsql:pgsql
        ;;
    sqlite) want_php_extensions pdo_sqlite:sqlite3 ;;
    composer)
        want_command composer composer
        want_command unzip unzip
        want_command rsync rsync
        want_php_extensions curl:curl dom:xml gd:gd mbstring:mbstring
        ;;
    web)
        want_command nginx nginx
        want_command "$(php_fpm)" "php$(php_version)-fpm"
        ;;
    redis)
        want_command redis-server redis-server
        want_php_extensions redis:redis
        ;;
    galera)
        [[ -e /usr/lib/galera/libgalera_smm.so ]] || missing_packages+=(galera-4)
        want_command wsrep_sst_rsync mariadb-server
        ;;
    mingw) want_command x86_64-w64-mingw32-gcc gcc-mingw-w64-x86-64-win32 ;;
    wine) want_command wine wine && want_command /usr/lib/wine/wine64 wine64 ;;
    dpkg-dev) want_command dpkg-shlibdeps dpkg-dev ;;
    promtool)
        # Debian 13 gave it a package of its own.
        command -v promtool >/dev/null || missing_packages+=("$(apt-cache pkgnames promtool | grep -x promtool || echo prometheus)")
        ;;
    png) pkg-config --exists libpng 2>/dev/null || missing_packages+=(libpng-dev) ;;
    systemd) want_command systemd-analyze systemd ;;
    pecl) want_command pecl php-pear ;;
    binutils) want_command readelf binutils ;;
    php-zip) want_php_extensions zip:zip ;;
    xz) want_command xz xz-utils ;;
    *) want_command "$1" "$1" ;;
    esac
}

# require GROUP...: a group is one named in want_group, or a command whose package has its name.
require() {
    local group
    # A program that another suite is just installing is there before it works.
    [[ ! -d /var/lib/dpkg ]] || flock --shared /var/lib/dpkg true
    command -v "$PHP" >/dev/null || install_packages php-cli
    missing_packages=()
    for group; do want_group "$group"; done
    ((${#missing_packages[@]} == 0)) || install_packages "${missing_packages[@]}"
}

# unpack_debian_source PACKAGE DIR [PATTERN...]: the upstream files of one of the system's source packages.
unpack_debian_source() (
    require xz
    mkdir -p "$2"/.apt/{lists/partial,none}
    cd "$2/.apt" || exit
    # Lists of our own, so that the machine's sources stay as they are.
    # shellcheck disable=SC2016
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Created-By: Packages' 'Origin: Debian' |
        sort -u >sources.list
    local apt=(apt-get -o Dir::Etc::SourceList="$PWD/sources.list" -o Dir::Etc::SourceParts="$PWD/none"
        -o Dir::State::Lists="$PWD/lists" -o Dir::Cache="$PWD" -o Debug::NoLocking=1)
    quietly log "${apt[@]}" update
    quietly log "${apt[@]}" source --download-only "$1"
    tar -xf ./*.orig.tar.[gx]z --strip-components=1 -C .. --wildcards "${@:3}"
)

install_packages() {
    local packages
    mapfile -t packages < <(printf '%s\n' "$@" | sort -u)
    command -v apt-get >/dev/null || die "please install the equivalent of Debian's ${packages[*]}"
    say "Installing with apt-get (no service is started, no package removed): ${packages[*]}"
    as_root "$TOOLS/lib/apt-install" "${packages[@]}" >&2 ||
        die "could not install ${packages[*]}; tools/debian-root runs a command apart from the machine's packages"
}
