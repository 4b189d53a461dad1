# shellcheck shell=bash disable=SC2154
# For the suites that install drucron as a user does: a clone, and a Composer-made site without drucron.

source "$TOOLS/lib/drupal.sh"
source "$TOOLS/lib/lint.sh"

site=$TEST_SCRATCH/site checkout=$TEST_SCRATCH/checkout

# The working tree as a repository, so that what is not yet committed is tested too.
make_checkout() {
    mkdir "$TEST_SCRATCH/origin"
    project_files | cat - <(echo drucron_arginfo.h) | rsync -a --files-from=- . "$TEST_SCRATCH/origin"
    local git=(git -C "$TEST_SCRATCH/origin" -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false)
    "${git[@]}" init --quiet --initial-branch=main
    "${git[@]}" add --all
    "${git[@]}" commit --quiet --no-verify --message=test
    git clone --quiet "file://$TEST_SCRATCH/origin" "$checkout"
}

# On the server of start_test_database.
make_stock_site() {
    cp -a "$(composer_drupal)" "$site"
    source "$TEST_SCRATCH/db/env"
    # shellcheck disable=SC2034 # print_variables reads it by name.
    SITE_ADMIN_PASSWORD=$(random_password)
    print_variables DB_{KIND,SOCKET,NAME,USER,PASSWORD} SITE_ADMIN_PASSWORD >"$site/env"
    mkdir -p "$site/config" "$site/web/sites/default/files" "$site/web/modules/custom"
    cp "$TOOLS/lib/php/settings.php" "$site/web/sites/default/"
    cp -r "$TOOLS/lib/demo/drucron_demo" "$site/web/modules/custom/"
    DRUCRON_SITE=$site SITE_ADMIN_PASSWORD=$SITE_ADMIN_PASSWORD quietly "$site/install.log" "$PHP" "$TOOLS/lib/php/install.php"
}
