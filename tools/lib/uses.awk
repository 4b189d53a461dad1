# Reads C files, and prints "USER DEFINER" for each file that names a function or variable of another.
# It goes by the text, so it sees the code for all systems. Formatted C starts only definitions in column 1.

/^[A-Za-z_]/ && !/^(static|typedef|extern|enum|struct [a-z_]+ \{)/ && match($0, /dc_[a-z0-9_]+[(;]/) {
    definers[substr($0, RSTART, RLENGTH - 1)] = definers[substr($0, RSTART, RLENGTH - 1)] " " FILENAME
}
/^ZEND_DECLARE_MODULE_GLOBALS/ { definers["DRUCRON_G"] = FILENAME }

{
    for (text = $0; match(text, /dc_[a-z0-9_]+|DRUCRON_G/); text = substr(text, RSTART + RLENGTH)) {
        named[FILENAME, substr(text, RSTART, RLENGTH)] = 1
    }
}

END {
    for (use in named) {
        split(use, parts, SUBSEP)
        # Each system has its own file for some functions.
        if (!index(definers[parts[2]] " ", " " parts[1] " ")) {
            for (i = split(definers[parts[2]], files, " "); i > 0; i--) {
                print parts[1], files[i]
            }
        }
    }
}
