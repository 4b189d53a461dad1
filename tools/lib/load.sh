# shellcheck shell=bash
# The throwaway site that tools/bench and tools/soak put their load on.

source "$TOOLS/lib/drupal.sh"
source "$TOOLS/lib/process.sh"

# start_load_site DATABASE: sets "site", with default durability, and removes it on exit.
start_load_site() {
    site=$(mktemp -d /tmp/drucron-load.XXXXXX)
    trap 'stop_server "$site/redis.pid" TERM; [[ ! -e $site/env ]] || "$TOOLS/site" down "$site"; rm -rf "$site"' EXIT
    "$TOOLS/site" up "$site" --db="$1"
    cp "$TOOLS/lib/load/settings.php" "$site/web/sites/default/settings.load.php"
    echo "require \"\$app_root/sites/default/settings.load.php\";" >>"$site/web/sites/default/settings.php"
    ln -s "$TOOLS/lib/load/drucron_load" "$site/web/modules/"
    # An item makes core create its table.
    "$site/script" -r 'Drupal::service("module_installer")->install(["drucron_load"]);
        Drupal::queue("first")->createItem(0); Drupal::queue("first")->deleteQueue()'
}

# Moves the queues and the lock to a Redis server of the site's own.
move_to_redis() {
    start_redis "$site"
    "$site/script" -r 'Drupal::service("module_installer")->install(["drucron_platform_test"])'
    cat >>"$site/web/sites/default/settings.php" <<'PHP'
$settings['queue_default'] = 'queue.platform_redis';
$settings['container_yamls'][] = 'modules/contrib/drucron/tests/modules/drucron_platform_test/redis-lock.services.yml';
PHP
}
