# shellcheck shell=bash
# The throwaway site that tools/bench and tools/soak put their load on.

source "$TOOLS/lib/drupal.sh"

# Sets "site", with default durability, and removes it on exit.
start_load_site() {
    site=$(mktemp -d /tmp/drucron-load.XXXXXX)
    trap '[[ ! -e $site/env ]] || "$TOOLS/site" down "$site"; rm -rf "$site"' EXIT
    "$TOOLS/site" up "$site"
    cp "$TOOLS/lib/load/settings.php" "$site/web/sites/default/settings.load.php"
    echo "require __DIR__ . '/settings.load.php';" >>"$site/web/sites/default/settings.php"
    ln -s "$TOOLS/lib/load/drucron_load" "$site/web/modules/"
    # An item makes core create its table.
    "$site/script" -r 'Drupal::service("module_installer")->install(["drucron_load"]);
        Drupal::queue("first")->createItem(0); Drupal::queue("first")->deleteQueue()'
}
