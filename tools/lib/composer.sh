# shellcheck shell=bash
# Cached Composer projects.

# composer_in DIR ARGUMENT...
composer_in() {
    local dir=$1
    shift
    COMPOSER_ALLOW_SUPERUSER=1 COMPOSER_ROOT_VERSION=1.0.0 COMPOSER_NO_AUDIT=1 \
        "$PHP" "$(command -v composer)" --working-dir="$dir" --no-interaction "$@"
}

# require_if_offered DIR PACKAGE...: adds what resolves, and lists the rest in DIR/unresolved.
# Any other failure, such as a network's, is an error, so that it is not cached as an absence.
require_if_offered() {
    local dir=$1 package status
    shift
    for package; do
        status=0
        composer_in "$dir" require --with-all-dependencies "$package" >"$dir/composer.log" 2>&1 || status=$?
        if ((status != 0)); then
            ((status == 2)) || grep -q 'Could not find' "$dir/composer.log" ||
                die "Composer failed on $package: $(tail -n 20 "$dir/composer.log")"
            echo "$package" >>"$dir/unresolved"
        fi
    done
}

# cached_project NAME KEY FUNCTION [ARGUMENT...]: prints a folder that the function has filled once.
# The key also covers PHP's version and the function's own text.
cached_project() {
    local dir
    dir=$CACHE/$1-$(short_hash "$2" "$(php_version)" "$(declare -f "$3")")
    shift 2
    mkdir -p "$CACHE"
    (
        flock 9
        [[ ! -e $dir/complete ]] || exit 0
        rm -rf "$dir"
        mkdir "$dir"
        "$1" "$dir" "${@:2}" >&2
        touch "$dir/complete"
    ) 9>"$dir.lock"
    printf '%s\n' "$dir"
}

fill_with_package() {
    say "Getting $2 through Composer."
    echo '{"config": {"allow-plugins": {"dealerdirect/phpcodesniffer-composer-installer": true}}}' >"$1/composer.json"
    require_if_offered "$1" "$2"
}

# Prints a project with one package in it, or with the file "unresolved" if Composer does not offer it.
package_project() { cached_project tool "$1" fill_with_package "$1"; }
