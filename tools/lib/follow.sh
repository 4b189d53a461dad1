# shellcheck shell=bash disable=SC2154
# Follows the manual's commands on the site in $site.

export DRUCRON_SITE=$site COMPOSER_NO_INTERACTION=1 COMPOSER_NO_AUDIT=1

# follow PAGE TEXT [FOLDER]: runs the page's first block of shell commands that has the text.
follow() {
    local block
    block=$(awk -v text="$2" '/^```/ { if (index(block, text)) { printf "%s", block; exit } block = ""; inside = $0 == "```sh"; next }
        inside && !/^site=/ { block = block $0 "\n" }' "$1")
    [[ -n $block ]] || die "$1 has no block of commands with '$2'"
    (cd "${3:-.}" && site=$site quietly "$TEST_SCRATCH/follow.log" bash -ex -o pipefail -c "${block// && /$'\n'}" </dev/null)
}

on_site() { php "$TOOLS/lib/php/script.php" "$@"; }

modules() { on_site -r "Drupal::service('module_installer')->$1(['$2'])"; }
