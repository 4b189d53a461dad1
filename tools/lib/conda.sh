# shellcheck shell=bash
# Programs that Debian lacks, from conda-forge.

# conda_prefix NAME PACKAGE: prints the folder in which the package is installed.
conda_prefix() {
    local prefix=$CACHE/conda-$1
    if [[ ! -e $prefix/conda-meta/history ]]; then
        command -v micromamba >/dev/null || die "$2 comes from conda-forge: please install micromamba"
        mkdir -p "$CACHE"
        quietly "$prefix.log" micromamba create --yes --prefix "$prefix" --override-channels --channel conda-forge "$2"
    fi
    printf '%s\n' "$prefix"
}
