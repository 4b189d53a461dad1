# Reads layers.txt, and then lines of "FILE USED-PART". Prints each use that goes the wrong way.

NR == FNR {
    if ($0 ~ /^\[/) {
        root = substr($0, 2, length($0) - 2)
    } else if ($0 !~ /^#/) {
        for (i = 1; i <= NF; i++) rank[root, $i] = FNR
    }
    next
}
{
    root = $1 ~ /^drupal/ ? "drupal/src" : "src"
    part = substr($1, length(root) + 2)
    sub(/[\/.].*/, "", part)
    uses++
    if (!((root, part) in rank) || !((root, $2) in rank) || rank[root, $2] > rank[root, part]) {
        print $1 " must not use " $2
        wrong = 1
    }
}
END { exit wrong || !uses }
