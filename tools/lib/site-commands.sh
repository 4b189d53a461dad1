# shellcheck shell=bash disable=SC2154
# Writes the commands in a site's folder. Part of tools/site, whose variables it shares.

# Reads a script's body, and renames it into place: bash reads a running script as it goes.
write_command() {
    { echo '#!/bin/bash' && cat; } >"$dir/.$1.new"
    chmod +x "$dir/.$1.new"
    mv "$dir/.$1.new" "$dir/$1"
}

# write_php_command NAME PHP_ARGUMENT...
write_php_command() {
    local name=$1
    shift
    write_command "$name" <<<"exec $(printf '%q ' "$dir/php" "$@")\"\$@\""
}

write_commands() {
    {
        # shellcheck disable=SC2016
        [[ -z $SITE_ROOT ]] ||
            printf '[[ -e /etc/drucron-root ]] || DRUCRON_DEBIAN_ROOT=%q DRUCRON_SHARE=%q exec %q "$0" "$@"\n' \
                "$SITE_ROOT" "$dir" "$TOOLS/debian-root"
        # The empty first entry stands for PHP's own folder of settings.
        printf 'export DRUCRON_SITE=%q PHP_INI_SCAN_DIR=:%q\n' "$dir" "$dir/php.d"
        printf 'exec %q "$@"\n' "$SITE_PHP"
    } | write_command php

    write_php_command script "$TOOLS/lib/php/script.php"
    [[ ! -e $dir/vendor/bin/dr ]] || write_php_command dr "$dir/vendor/bin/dr"
    if [[ -d $dir/vendor/drush/drush ]]; then
        write_php_command drush "$dir/vendor/drush/drush/drush.php" --root="$dir/web"
    else
        write_command drush <<'SH'
echo "This site's code base has no Drush. Use the 'script' command beside this one, or make the site" \
    "with DRUPAL_ROOT set to a code base that has Drush." >&2
exit 127
SH
    fi
}
