# shellcheck shell=bash
# What the linters and tools/format share.

source "$TOOLS/lib/composer.sh"

# Prints the checkout's files under the given paths, or all of them, without generated ones.
project_files() {
    local file
    git -c safe.directory="$REPO" -C "$REPO" ls-files --cached --others --exclude-standard -- "$@" |
        while IFS= read -r file; do
            [[ ! -f $REPO/$file || $file == *_arginfo.h ]] || printf '%s\n' "$file"
        done
}

c_files() { project_files "$@" | grep -E '\.[ch]$' || true; }

drupal_php_files() {
    project_files "$@" | grep -E '^(drupal|prebuilt|tools|tests/(system|browser|contrib|platform|galera|upgrade))/.*\.(php|module|install|inc|yml)$' || true
}

# Prints the folder of phpcs and phpcbf with Drupal's standards, or nothing if there is none.
coder_bin() {
    local project=${DRUCRON_CODER:-}
    [[ -n $project ]] || project=$(package_project 'drupal/coder:^8.3')
    [[ -e $project/unresolved ]] || printf '%s\n' "$project/vendor/bin"
}
