# shellcheck shell=bash
# Finds or fetches a Drupal code base: the one at DRUPAL_ROOT, or else Composer's.

source "$TOOLS/lib/composer.sh"
source "$TOOLS/lib/packages.sh"
source "$TOOLS/lib/root.sh"

DRUPAL_VERSION=${DRUPAL_VERSION:-^10.6 || ^11 || ^12}

# Prints the docroot of a code base given by its project root or its docroot.
find_docroot() {
    local candidate
    for candidate in "$1" "$1/web" "$1/docroot" "$1"/*; do
        if [[ -e $candidate/core/lib/Drupal.php ]]; then
            realpath "$candidate"
            return
        fi
    done
    die "there is no Drupal in $1: neither it nor a folder in it has core/lib/Drupal.php"
}

# Prints the folder that holds a docroot's vendor folder.
find_project() {
    local project=${1%/*}
    [[ ! -d $1/vendor ]] || project=$1
    [[ -e $project/vendor/autoload.php ]] || die "$1 has no vendor folder in or beside it"
    printf '%s\n' "$project"
}

# check_copyable CODE_BASE DIR
check_copyable() {
    local docroot project
    docroot=$(find_docroot "$1")
    project=$(find_project "$docroot")
    [[ $2/ != "$project"/* ]] || die "$2 is inside the code base that it would copy"
}

write_drupal_manifest() {
    cat >"$1/composer.json" <<JSON
{
    "require": {
        "composer/installers": "^1.9 || ^2",
        "drupal/core": "$DRUPAL_VERSION",
        "drupal/core-composer-scaffold": "$DRUPAL_VERSION"
    },
    "config": {
        "lock": true,
        "allow-plugins": {
            "composer/installers": true,
            "drupal/core-composer-scaffold": true,
            "symfony/runtime": true,
            "php-http/discovery": false
        }
    },
    "extra": {
        "drupal-scaffold": {"locations": {"web-root": "web/"}},
        "installer-paths": {
            "web/core": ["type:drupal-core"],
            "web/modules/contrib/{\$name}": ["type:drupal-module"]
        }
    }
}
JSON
}

fill_with_drupal() {
    say "Getting Drupal and Drush through Composer."
    write_drupal_manifest "$1"
    quietly "$1/composer.log" composer_in "$1" update
    require_if_offered "$1" 'drush/drush:>=12.5'
    # Drupal uses Twig's internals, and cannot render with a Twig much newer than itself.
    quietly "$1/composer.log" composer_in "$1" update --prefer-lowest twig/twig
}

fill_with_verdict() {
    local status=0
    write_drupal_manifest "$1"
    composer_in "$1" update --dry-run >"$1/composer.log" 2>&1 || status=$?
    ((status == 0 || status == 2)) || die "Composer failed: $(tail -n 20 "$1/composer.log")"
    ((status != 0)) || touch "$1/resolves"
}

# Prints a project that Composer has made. It is shared: copy it before changing it.
composer_drupal() { cached_project drupal "$DRUPAL_VERSION$(declare -f write_drupal_manifest)" fill_with_drupal; }

drupal_source() {
    if [[ -n ${DRUPAL_ROOT:-} ]]; then
        find_docroot "$DRUPAL_ROOT"
    else
        local project
        project=$(composer_drupal)
        find_docroot "$project"
    fi
}

# Prints the root to run Drupal in, or nothing if this PHP will do.
root_for_drupal() {
    local docroot minimum verdict
    [[ -z $(current_root) ]] || return 0
    require composer
    if [[ -n ${DRUPAL_ROOT:-} ]]; then
        docroot=$(find_docroot "$DRUPAL_ROOT")
        minimum=$(sed -n "s/.*const MINIMUM_PHP = '\([0-9]*\.[0-9]*\).*/\1/p" "$docroot/core/lib/Drupal.php")
        ! { php_is_at_least "$minimum" && php_is_at_least "$OLDEST_PHP"; } || return 0
    elif php_is_at_least "$OLDEST_PHP"; then
        verdict=$(cached_project verdict "$DRUPAL_VERSION" fill_with_verdict)
        [[ ! -e $verdict/resolves ]] || return 0
    fi
    [[ $PHP == php ]] || die "$PHP is too old for this Drupal"
    say "PHP $(php_version) is too old for ${DRUPAL_ROOT:-the Drupal that Composer offers}: using a Debian 13 root."
    default_root
}

# enter_drupal_root DIR COMMAND...: if this PHP is too old, goes on as the command in the Debian 13 root.
enter_drupal_root() {
    local root
    root=$(root_for_drupal)
    enter_root_of "$root" "$@"
}
